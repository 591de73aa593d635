import type { z } from "zod";

const TYPE_LABELS: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "an object",
  record: "an object",
};

function formatBound(comparison: string, limit: number | bigint, origin: string): string {
  const unit = { string: "character", array: "item" }[origin];
  return unit
    ? `it must have ${comparison} ${limit} ${unit}${limit === 1 ? "" : "s"}`
    : `it must be ${comparison} ${limit}`;
}

/**
 * An error map for zod's `error` option. Returns a clause that can follow the field name. A message defined on the
 * schema takes precedence.
 */
export function formatZodIssue(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case "invalid_type":
      return issue.input === undefined
        ? "it is missing"
        : `it must be ${TYPE_LABELS[issue.expected] ?? issue.expected}`;
    case "too_small":
      return formatBound(issue.inclusive ? "at least" : "more than", issue.minimum, issue.origin);
    case "too_big":
      return formatBound(issue.inclusive ? "at most" : "less than", issue.maximum, issue.origin);
    case "invalid_value":
      return `it must be one of ${issue.values.join(", ")}`;
    case "unrecognized_keys": {
      const { shape = {}, keyType } = issue.inst as { shape?: object; keyType?: { options?: string[] } };
      const knownKeys = keyType?.options ?? Object.keys(shape);
      return `it has no "${issue.keys.join('" or "')}"; it takes ${knownKeys.join(", ")}`;
    }
    default:
      return undefined;
  }
}
