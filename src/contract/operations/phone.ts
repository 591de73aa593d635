import { z } from "zod";
import { createLineSchema } from "../../core/task/field-inputs.ts";
import { defineOperation } from "../operation.ts";
import { emptyInputSchema } from "../schemas/input-schemas.ts";
import { phoneViewSchema } from "../views/phone.ts";

export const phoneOperations = {
  "phone.show": defineOperation({
    summary: "Say under which addresses other devices reach the board",
    route: "GET /phone",
    input: emptyInputSchema,
    output: phoneViewSchema,
  }),
  "phone.link": defineOperation({
    summary: "Show a QR code that signs one device in",
    route: "POST /phone/links",
    input: z.strictObject({
      host: createLineSchema("The host", 300)
        .optional()
        .describe("One of server.hosts; the first if left out"),
    }),
    output: z.object({
      url: z.string().describe("Signs one browser in, once, within ten minutes"),
      qr: z.array(z.string()).describe("The code's rows, margin included: 1 is dark, 0 is light"),
    }),
  }),
};
