/** Parses one manually written value. On invalid input, a reader throws an error that explains how to fix the value. */
import { normalizeKey } from "./yaml.ts";

export type ValueReader<Value> = (raw: unknown) => Value;

export const readString: ValueReader<string> = (raw) => {
  if (typeof raw !== "string")
    throw new Error("it must be text. If it has brackets or braces, put it in quotes.");
  return raw.trim();
};

/** Reads a single name and strips a leading `@`, so that `@bob` equals `bob`. */
export const readName: ValueReader<string> = (raw) => {
  const [first, ...remaining] = [raw].flat();
  if (remaining.length > 0) throw new Error("it takes one name only.");
  return readString(first).replace(/^@/, "");
};

/** Reads a list of strings without splitting them. A single item needs no brackets. */
export const readStringList: ValueReader<string[]> = (raw) =>
  [raw].flat().flatMap((item) => (item === null ? [] : readString(item) || []));

/** Reads a list, or a string of items separated by commas or semicolons, and removes duplicates. */
export const readDelimitedList: ValueReader<string[]> = (raw) => [
  ...new Set(readStringList(typeof raw === "string" ? raw.split(/[,;]/) : raw)),
];

export const readMapping: ValueReader<Record<string, string>> = (raw) => {
  if (typeof raw !== "object" || raw === null || Array.isArray(raw))
    throw new Error("it takes `NAME: value` lines.");
  const readEntryValue = (item: unknown) => (typeof item === "string" ? item : readString(item ?? ""));
  return Object.fromEntries(Object.entries(raw).map(([key, item]) => [key, readEntryValue(item)]));
};

export function createEnumReader<Option extends string>(
  options: readonly Option[],
  synonyms: Partial<Record<Option, string[]>> = {},
): ValueReader<Option> {
  const optionBySpelling = new Map(
    options.flatMap((option) =>
      [option, ...(synonyms[option] ?? [])].map((spelling) => [normalizeKey(spelling), option]),
    ),
  );
  return (raw) => {
    const option = optionBySpelling.get(normalizeKey(readString(raw)));
    if (!option) throw new Error(`"${readString(raw)}" is not one of ${options.join(", ")}.`);
    return option;
  };
}

const readBooleanLiteral = createEnumReader(["true", "false"], {
  true: ["yes", "on", "y", "1"],
  false: ["no", "off", "n", "0"],
});
export const readBoolean: ValueReader<boolean> = (raw) => readBooleanLiteral(raw) === "true";

export const readCount: ValueReader<number> = (raw) => {
  if (!/^\+?\d{1,15}(?:\.0+)?$/.test(readString(raw)))
    throw new Error(`"${readString(raw)}" is not a whole number, 0 or more.`);
  return Number(raw);
};

/**
 * Reads a positive amount such as `$2.50`, `500k` or `1,000,000`. Rejects a comma that could be a decimal separator.
 */
export const readAmount: ValueReader<number> = (raw) => {
  const [, digits, unit = ""] =
    /^\$?\s*((?:\d{1,3}(?:[,_]\d{3})+|\d+)(?:\.\d+)?|\.\d+)\s*([km]?)$/i.exec(readString(raw)) ?? [];
  const value = Number(digits?.replace(/[,_]/g, "")) * ({ k: 1e3, m: 1e6 }[unit.toLowerCase()] ?? 1);
  if (!(value > 0 && Number.isFinite(value)))
    throw new Error(`"${readString(raw)}" is not an amount above 0, such as 2.50 or 500k.`);
  return value;
};

export const readTaskId: ValueReader<string> = (raw) => {
  const digits = /^(?:T[-‐‑–]?|#)?0*([1-9]\d{0,8})$/i.exec(readString(raw))?.[1];
  if (!digits) throw new Error(`"${readString(raw)}" is not a task id such as T-12.`);
  return `T-${digits}`;
};

const MONTH_ABBREVIATIONS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");

function parseDateParts(dateText: string): number[] | null {
  const yearFirst =
    /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T ].*)?$/.exec(dateText) ?? /^(\d{4})(\d\d)(\d\d)$/.exec(dateText);
  if (yearFirst) return yearFirst.slice(1).map(Number);

  const month =
    MONTH_ABBREVIATIONS.findIndex((monthName) => new RegExp(`\\b${monthName}`, "i").test(dateText)) + 1;
  const year = /\b\d{4}\b/.exec(dateText)?.[0];
  const day = /\b\d\d?(?=st|nd|rd|th|\b)/.exec(dateText)?.[0];
  if (month && year && day) return [Number(year), month, Number(day)];

  const yearLast = /^(\d\d?)[-/.](\d\d?)[-/.](\d{4})(?: .*)?$/.exec(dateText)?.slice(1).map(Number);
  if (!yearLast) return null;
  const [first = 0, second = 0, fullYear = 0] = yearLast;
  if (first <= 12 && second <= 12 && first !== second) {
    throw new Error(`"${dateText}" is ambiguous: either number could be the month. Write it as YYYY-MM-DD.`);
  }
  return first > 12 ? [fullYear, second, first] : [fullYear, first, second];
}

export const readDate: ValueReader<string> = (raw) => {
  const [year = 0, month = 0, day = 0] = parseDateParts(readString(raw)) ?? [];
  const utcDate = new Date(Date.UTC(year, month - 1, day));
  if (utcDate.getUTCMonth() !== month - 1 || utcDate.getUTCDate() !== day) {
    throw new Error(`"${readString(raw)}" is not a date. Write it as YYYY-MM-DD.`);
  }
  return utcDate.toISOString().slice(0, 10);
};
