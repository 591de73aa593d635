/** One field of an operation's input. This module must not import zod, which the CLI avoids loading. */
export interface InputField {
  name: string;
  description: string;
  /** A `map` accepts arbitrary keys; an `object` has fixed keys. */
  type: "text" | "number" | "boolean" | "list" | "map" | "object";
  /** Element type of a `list`, or value type of a `map`. */
  itemType: InputField["type"];
  isRequired: boolean;
  isNullable: boolean;
  /** Default value, used if the field is omitted. */
  fallback?: unknown;
  /** Allowed values of the field, or of each item if the field is a list. */
  choices: string[];
}

/**
 * Converts `text` to `type`. Text that is not a valid number or boolean is returned unchanged, so that schema
 * validation reports the field by name.
 */
export function parseScalar(type: InputField["type"], text: string): unknown {
  if (type === "number") return text.trim() === "" || Number.isNaN(Number(text)) ? text : Number(text);
  return type === "boolean" && (text === "true" || text === "false") ? text === "true" : text;
}

export function parseInputFieldValue(field: InputField, texts: string[]): unknown {
  if (field.type !== "list") return parseScalar(field.type, texts.at(-1) ?? "");
  const items = field.choices.length > 0 ? texts.flatMap((item) => item.split(",")) : texts;
  return items.map((item) => parseScalar(field.itemType, item));
}
