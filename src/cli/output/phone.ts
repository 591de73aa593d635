import { joinParagraphs } from "../../core/text/paragraphs.ts";
import type { OutputRenderers } from "./renderers.ts";
import { formatDetails } from "./table.ts";

/**
 * Renders two rows per line. Draws the light modules, since most terminals have a dark background; scanners accept
 * either polarity.
 */
function renderQrCode(rows: string[]): string {
  const lines = rows.flatMap((upperRow, index) =>
    index % 2 === 0
      ? [...upperRow]
          .map(
            (upperModule, column) => "█▀▄ "[Number(upperModule) * 2 + Number(rows[index + 1]?.[column] ?? 1)],
          )
          .join("")
      : [],
  );
  return lines.join("\n");
}

export const PHONE_RENDERERS: OutputRenderers = {
  "phone.show": ({ bind, origins, problem, addresses }) =>
    formatDetails({
      "Listens on": bind && !problem ? `loopback and ${bind}` : "loopback only",
      "Allowed hosts": origins.join(", ") || "none",
      "This machine": addresses.join(", "),
      Problem: problem,
    }),
  "phone.link": ({ url, qr }) =>
    joinParagraphs(renderQrCode(qr), `This signs one device in, within ten minutes: ${url}`),
};
