/** Reads an operation's raw input from an HTTP request. */

import type { HttpBindings } from "@hono/node-server";
import type { Context as HonoContext } from "hono";
import { bodyLimit } from "hono/body-limit";
import type { Operation } from "../../contract/operation.ts";
import { type InputField, parseInputFieldValue } from "../../contract/schemas/input-field.ts";
import { DomainError } from "../../core/errors/domain-error.ts";

export type HttpContext = HonoContext<{ Bindings: HttpBindings }>;

const FILE_LIMIT_MESSAGES = {
  attachments: "A prompt may be 1 MB, an image 5 MB, and PDFs 32 MB in all.",
  upload: "An upload may be 50 MB. Import a larger file by its path.",
};

/**
 * Limits the request body size. The limits allow for JSON escaping, which can encode each byte of a 1 MB prompt as six,
 * and for base64 attachments.
 */
export function createBodyLimitMiddleware(operation: Operation | null) {
  const [, fileLimitMessage] =
    Object.entries(FILE_LIMIT_MESSAGES).find(([field]) => operation?.input.shape[field]) ?? [];
  const message = `The request is too large. ${fileLimitMessage ?? "Text may be 1 MB; put long material in a file in the project."}`;
  const maxSize = fileLimitMessage ? 80_000_000 : 8_000_000;
  const enforceBodyLimit = bodyLimit({
    maxSize,
    onError: () => {
      throw new DomainError("too_large", message);
    },
  });
  // Skip `bodyLimit` if `content-length` is within `maxSize`: opening the body as a stream costs more than an entire
  // write request, and Node enforces the declared length.
  return (http: HttpContext, next: () => Promise<void>) =>
    Number(http.env.incoming.headers["content-length"]) <= maxSize ? next() : enforceBodyLimit(http, next);
}

export async function parseJsonBody(http: HttpContext): Promise<object> {
  const text = await http.req.text();
  let body: unknown;
  try {
    // A lone surrogate cannot be encoded in a UTF-8 file.
    const toWellFormedValue = (_: string, value: unknown) =>
      typeof value === "string" ? value.toWellFormed() : value;
    body = text ? JSON.parse(text, toWellFormedValue) : {};
  } catch {
    body = null;
  }
  if (typeof body !== "object" || body === null || Array.isArray(body)) {
    throw new DomainError(
      "invalid",
      'The body is not a JSON object. Send one, such as {"prompt": "Fix the login"}.',
    );
  }
  return body;
}

export function parseQuery(http: HttpContext, fields: InputField[]): object {
  const parameters = Object.entries(http.req.queries()).filter(([, texts]) => texts?.some(Boolean));
  return Object.fromEntries(
    parameters.map(([name, texts = []]) => {
      const field = fields.find((candidate) => candidate.name === name);
      return [name, field ? parseInputFieldValue(field, texts) : texts];
    }),
  );
}
