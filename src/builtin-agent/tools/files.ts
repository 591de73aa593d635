import { isUtf8 } from "node:buffer";
import { mkdir, readFile, stat, writeFile } from "node:fs/promises";
import { dirname, relative, resolve } from "node:path";
import { z } from "zod";
import { truncateMiddle } from "../../core/text/truncate.ts";
import { readPdfText } from "../pdf.ts";
import { type AgentTool, defineTool, type PreparedToolCall, type ToolWorkspace } from "./tool.ts";

const MAX_FILE_SIZE_MB = 10;
const MAX_LINE_LENGTH = 2000;

const pathSchema = z.string().min(1).describe("Absolute, or relative to the working folder");

export function createFileTools({ cwd, outputLimit }: ToolWorkspace): AgentTool[] {
  const readTool = defineTool({
    name: "read",
    description: "Read a text file, or the text of a PDF. Each line comes after its number and a tab.",
    input: z.object({
      path: pathSchema,
      offset: z.int().min(1).optional().describe("The first line to read"),
      limit: z.int().min(1).optional().describe("How many lines to read"),
    }),
    prepare(input) {
      const path = resolve(cwd, input.path);
      return {
        display: {
          kind: "read",
          title: `Read ${relative(cwd, path)}`,
          locations: [{ path, line: input.offset }],
          rawInput: { ...input, path },
        },
        async run() {
          const text = /\.pdf$/i.test(path)
            ? await readPdfText(path, await readBytes(path))
            : await readTextFile(path);
          return formatNumberedLines(text, input, outputLimit);
        },
      };
    },
  });

  const editTool = defineTool({
    name: "edit",
    description:
      "Replace exact text in a file. oldText must occur exactly once unless replaceAll is set. Leave out the line numbers that read adds.",
    input: z.object({
      path: pathSchema,
      oldText: z.string().min(1),
      newText: z.string(),
      replaceAll: z.boolean().optional(),
    }),
    prepare: (input) =>
      prepareChange("Edit", cwd, input, (currentText) => {
        if (currentText === null) throw new Error(`${input.path} does not exist. Create it with write.`);
        return replaceText(currentText, input);
      }),
  });

  const writeTool = defineTool({
    name: "write",
    description:
      "Create a file and its folders, or replace a whole file. To change part of a file, use edit.",
    input: z.object({ path: pathSchema, content: z.string() }),
    prepare: (input) => prepareChange("Write", cwd, input, () => input.content),
  });

  return [readTool, editTool, writeTool];
}

async function prepareChange(
  verb: string,
  cwd: string,
  input: { path: string },
  transform: (currentText: string | null) => string,
): Promise<PreparedToolCall> {
  const path = resolve(cwd, input.path);
  const title = `${verb} ${relative(cwd, path)}`;
  const display: PreparedToolCall["display"] = {
    kind: "edit",
    title,
    locations: [{ path }],
    rawInput: { ...input, path },
  };
  try {
    const oldText = await readTextFileIfExists(path);
    const newText = transform(oldText);
    return {
      display: { ...display, content: [{ type: "diff", path, oldText, newText }] },
      async run() {
        // A permission request can be pending for hours, and approval covers only the displayed diff.
        if ((await readTextFileIfExists(path)) !== oldText) {
          throw new Error(`${path} changed while this call waited, so nothing was written. Read it again.`);
        }
        await mkdir(dirname(path), { recursive: true });
        await writeFile(path, newText);
        return `Saved ${path}.`;
      },
    };
  } catch (error) {
    // The error reveals file content, so it is deferred until permission is granted.
    return { display, run: () => Promise.reject(error) };
  }
}

function replaceText(text: string, edit: { oldText: string; newText: string; replaceAll?: boolean }): string {
  // Models write LF regardless of the file's line endings.
  const usesCrlf = text.includes("\r\n") && !/(?<!\r)\n/.test(text);
  const convertLineEndings = (fragment: string) =>
    usesCrlf ? fragment.replaceAll(/\r?\n/g, "\r\n") : fragment;
  const segments = text.split(convertLineEndings(edit.oldText));
  if (segments.length === 1)
    throw new Error("oldText is not in the file. Read the file and copy the text exactly.");
  if (segments.length > 2 && !edit.replaceAll) {
    throw new Error(
      `oldText occurs ${segments.length - 1} times. Include more lines around it, or set replaceAll.`,
    );
  }
  return segments.join(convertLineEndings(edit.newText));
}

function formatNumberedLines(
  text: string,
  range: { offset?: number; limit?: number },
  outputLimit: number,
): string {
  if (!text) return "(empty file)";
  const { offset = 1, limit = Number.POSITIVE_INFINITY } = range;
  const lines = text.replace(/\r?\n$/, "").split(/\r?\n/);
  if (offset > lines.length) throw new Error(`The file has only ${lines.length} lines.`);
  let page = "";
  let lineNumber = offset;
  for (const line of lines.slice(offset - 1, offset - 1 + limit)) {
    if (page.length >= outputLimit) break;
    page += `${lineNumber}\t${truncateMiddle(line, MAX_LINE_LENGTH)}\n`;
    lineNumber += 1;
  }
  return lineNumber > lines.length
    ? page
    : `${page}[The file has ${lines.length} lines. Continue at offset ${lineNumber}.]`;
}

async function readBytes(path: string): Promise<Buffer> {
  const stats = await stat(path);
  // Reading a pipe or device may block indefinitely.
  if (!stats.isFile()) throw new Error(`${path} is not a regular file. To list a folder, use search.`);
  if (stats.size > MAX_FILE_SIZE_MB * 2 ** 20)
    throw new Error(`${path} is over ${MAX_FILE_SIZE_MB} MB. Use shell.`);
  return readFile(path);
}

export async function readTextFile(path: string): Promise<string> {
  const bytes = await readBytes(path);
  if (bytes.includes(0) || !isUtf8(bytes)) throw new Error(`${path} is not UTF-8 text. Use shell.`);
  return bytes.toString();
}

function readTextFileIfExists(path: string): Promise<string | null> {
  return readTextFile(path).catch((error) => (error.code === "ENOENT" ? null : Promise.reject(error)));
}
