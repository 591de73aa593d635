/** The statically known information about one command argument. */
export interface ShellValue {
  /** A `revision` is an unknown value that can only be a commit name. */
  kind: "literal" | "glob" | "revision" | "unknown";
  /** The literal value, the glob pattern, or otherwise the source text to display to the user. */
  text: string;
  /** The literal prefix of the argument. */
  stem: string;
  /** True if the value may expand to zero or several arguments. */
  isVariadic: boolean;
}

export function createLiteralValue(text: string): ShellValue {
  return { kind: "literal", text, stem: text, isVariadic: false };
}

export function createUnknownValue(text: string, isVariadic = true): ShellValue {
  return { kind: "unknown", text, stem: "", isVariadic };
}

/** Returns a glob for every file at any depth under `prefix`, which is empty or ends with a slash. */
export function createRecursiveGlob(prefix: string): ShellValue {
  return { kind: "glob", text: `${prefix}**/*`, stem: prefix, isVariadic: true };
}

/** Returns the texts of `values`, or null if any value is not a literal. */
export function getLiteralTexts(values: ShellValue[]): string[] | null {
  return values.every((value) => value.kind === "literal") ? values.map((value) => value.text) : null;
}

export function concatenateValues(left: ShellValue, right: ShellValue): ShellValue {
  const kinds = [left.kind, right.kind];
  const isKnown = kinds.every((kind) => kind === "literal" || kind === "glob");
  const knownKind = kinds.includes("glob") ? "glob" : "literal";
  return {
    kind: isKnown ? knownKind : "unknown",
    text: left.text + right.text,
    stem: left.kind === "literal" ? left.stem + right.stem : left.stem,
    isVariadic: left.isVariadic || right.isVariadic,
  };
}
