/** Generates minimal valid files of the types that can be attached to a task. */
import { crc32, deflateSync } from "node:zlib";

function createPngChunk(type: string, data: Buffer): Buffer {
  const body = Buffer.concat([Buffer.from(type), data]);
  const frame = Buffer.alloc(8);
  frame.writeUInt32BE(data.length, 0);
  frame.writeUInt32BE(crc32(body), 4);
  return Buffer.concat([frame.subarray(0, 4), body, frame.subarray(4)]);
}

/** Returns a black PNG with a comment chunk of `padding` bytes. */
export function createPng(width = 1, height = 1, padding = 0): Buffer {
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 0, 0, 0, 0]);
  header.writeUInt32BE(width, 0);
  header.writeUInt32BE(height, 4);
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    createPngChunk("IHDR", header),
    createPngChunk("tEXt", Buffer.from(`Comment\0${"x".repeat(padding)}`)),
    createPngChunk("IDAT", deflateSync(Buffer.alloc((width + 1) * height))),
    createPngChunk("IEND", Buffer.alloc(0)),
  ]);
}

export function createPdf(pageCount = 1, text = "Hello"): Buffer {
  const content = `BT /F1 12 Tf 20 50 Td (${text}) Tj ET`;
  const page =
    "<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 100]/Contents 3 0 R/Resources<</Font<</F1 4 0 R>>>>>>";
  const kids = Array.from({ length: pageCount }, (_, index) => `${index + 5} 0 R`);
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    `<</Type/Pages/Count ${pageCount}/Kids[${kids.join(" ")}]>>`,
    `<</Length ${content.length}>>stream\n${content}\nendstream`,
    "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ...kids.map(() => page),
  ];
  const body = objects.map((object, index) => `${index + 1} 0 obj\n${object}\nendobj\n`).join("");
  return Buffer.from(`%PDF-1.4\n${body}trailer\n<</Root 1 0 R>>\n%%EOF\n`);
}
