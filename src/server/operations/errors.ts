import type { z } from "zod";
import { DomainError, getErrorMessage } from "../../core/errors/domain-error.ts";
import { formatZodIssue } from "../../core/errors/zod-issue.ts";
import { getErrorCode } from "../../storage/files/disk.ts";

/** Converts any thrown value into a `DomainError` for the caller. Unexpected errors are also passed to `logError`. */
export function toDomainError(error: unknown, logError: (error: unknown) => void): DomainError {
  if (error instanceof DomainError) return error;
  const code = getErrorCode(error);
  if (code === "ENOSPC" || code === "EDQUOT") {
    return new DomainError(
      "disk_full",
      "The disk that holds the home is full, so nothing was changed. Free some space and try again.",
    );
  }
  if (code === "EACCES" || code === "EROFS" || code === "EPERM") {
    return new DomainError(
      "failed",
      `A file is out of reach (${getErrorMessage(error)}). Check its permissions and try again.`,
    );
  }
  logError(error);
  return new DomainError(
    "failed",
    `Something went wrong: ${getErrorMessage(error)}. The server's log has the details.`,
  );
}

function formatIssue(issue: z.core.$ZodIssue, fieldNames: string[]): string {
  if (issue.code === "unrecognized_keys" && issue.path.length === 0) {
    return `There is no field named ${issue.keys.join(" or ")}. The fields are: ${fieldNames.join(", ") || "none"}.`;
  }
  const [nestedIssue] = issue.code === "invalid_key" ? issue.issues : [];
  const { message } = nestedIssue ?? issue;
  // Custom validation messages are complete sentences that already name their field.
  return message.endsWith(".") ? message : `Check ${issue.path.join(".") || "the input"}: ${message}.`;
}

export function parseInput<Schema extends z.ZodObject>(schema: Schema, input: unknown): z.output<Schema> {
  const result = schema.safeParse(input, { error: formatZodIssue });
  if (result.success) return result.data;
  const issues = new Set(result.error.issues.map((issue) => formatIssue(issue, Object.keys(schema.shape))));
  throw new DomainError("invalid", [...issues].slice(0, 5).join(" "));
}
