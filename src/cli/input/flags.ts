/** Generates a command's arguments and flags from its operation's input fields, and reads the parsed values. */

import { Argument, type Command, InvalidArgumentError, Option } from "commander";
import { type InputField, parseScalar } from "../../contract/schemas/input-field.ts";
import { SCORE_DIMENSIONS } from "../../core/task/vocabulary.ts";
import type { OperationDescriptor } from "../client/describe-operations.ts";
import { isJsonField, parseFieldValue } from "./flag-values.ts";
import { readPipedText } from "./stdin.ts";
import { formatSuggestion } from "./suggestions.ts";

/** A repeatable flag has a singular name. These names are not derived by removing a trailing `s`. */
const IRREGULAR_FLAG_NAMES: Record<string, string> = {
  criteria: "criterion",
  attachments: "attach",
  statuses: "status",
  status: "status",
  needs: "needs",
};

/** The CLI sets these fields itself, so they have no flag. */
const FIELDS_WITHOUT_FLAG = ["confirm", "upload", "defaultProject"];

/** These operations accept several task IDs, like the board's bulk actions. */
const BULK_OPERATION_PATTERN =
  /^task\.(?:start|stop|retry|accept|merge|archive|unarchive|reopen|delete|pause|resume|repeat)$/;

/** The help placeholder of a flag's value, by field name, where the flag name is not descriptive. */
const VALUE_PLACEHOLDERS: Record<string, string> = {
  ...{ attachments: "file", needs: "id", parent: "id", task: "id", checks: "command", check: "command" },
  ...{ criteria: "text", due: "date", base: "branch", into: "branch", auditor: "agent", requires: "label" },
  ...{
    cron: "expression",
    run: "command",
    tz: "zone",
    every: "interval",
    estimate: "time",
    since: "time",
    users: "member",
  },
};

/** Help lists these fields first for commands that have many flags. */
const COMMON_FIELDS = [
  ...[
    "title",
    "prompt",
    "project",
    "agent",
    "permission",
    "plan",
    "review",
    "priority",
    "labels",
    "criteria",
  ],
  ...["checks", "needs", "parent", "attachments", "start", "cron", "every", "tz", "run", "mission", "agents"],
];

const isRepeatable = ({ type }: InputField) => type === "list" || type === "map";
const toKebabCase = (name: string) => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

function createValueParser(field: InputField) {
  return (rawValue: string, previousValues: string | string[] | undefined) => {
    const isCleared = rawValue === "" && (field.isNullable || field.type === "list");
    const matchChoice = (item: string) => {
      const choice = field.choices.find((candidate) => candidate.toLowerCase() === item.toLowerCase());
      if (choice) return choice;
      throw new InvalidArgumentError(
        `Choose one of: ${field.choices.join(", ")}.${formatSuggestion(item, field.choices)}`,
      );
    };
    if (field.name === "scores" && !rawValue.includes("="))
      throw new InvalidArgumentError(
        `Name what you score, as in objective=4: ${SCORE_DIMENSIONS.join(", ")}.`,
      );
    if (field.type === "number" && !isCleared && typeof parseScalar("number", rawValue) !== "number")
      throw new InvalidArgumentError("Give a number.");
    try {
      if (isJsonField(field)) JSON.parse(rawValue);
    } catch {
      throw new InvalidArgumentError(
        field.name === "comments"
          ? `This is for a comment on a line, such as '{"path": "a.ts", "line": 1, "text": "Why?"}'. Other words go after the id.`
          : `Give JSON, such as '{"name": "value"}'. The API reference has its fields.`,
      );
    }
    const items = field.type === "list" ? rawValue.split(",") : [rawValue];
    const value = field.choices.length > 0 && !isCleared ? items.map(matchChoice).join() : rawValue;
    return isRepeatable(field) ? [...(previousValues ?? []), value] : value;
  };
}

function getPlaceholder(field: InputField, flag: string): string {
  if (isJsonField(field)) return "json";
  if (field.type === "map") return "name=value";
  if (field.type === "number") return "number";
  return field.choices.length > 0 ? "choice" : (VALUE_PLACEHOLDERS[field.name] ?? flag.replace(/.*-/, ""));
}

function formatFieldHelp(field: InputField): string {
  const { description, fallback } = field;
  const hasPrintableDefault =
    typeof fallback === "number" || (typeof fallback === "string" && fallback !== "");
  const notes = [
    field.choices.join(", "),
    isRepeatable(field) && "may be repeated",
    hasPrintableDefault && `default ${fallback}`,
  ];
  const notesSuffix = notes.some(Boolean) ? ` (${notes.filter(Boolean).join("; ")})` : "";
  return (description.replace("null removes it", "NAME alone removes it") + notesSuffix).trim();
}

/**
 * Returns the options of `field`, of which help shows the first. A list field is also accepted under its plural name.
 */
function createOptions(field: InputField, allFields: InputField[]): Option[] {
  const flag = toKebabCase(field.name);
  if (field.type === "boolean") {
    const isEnabledByDefault = field.fallback === true || ["newBranch", "draft"].includes(field.name);
    const negatedOption = new Option(`--no-${flag}`, `The opposite of --${flag}`).hideHelp(
      !isEnabledByDefault,
    );
    return [new Option(`--${flag}`, field.description), negatedOption];
  }
  const singular = isRepeatable(field) ? (IRREGULAR_FLAG_NAMES[field.name] ?? flag.replace(/s$/, "")) : flag;
  const flags = new Set([
    allFields.some(({ name }) => toKebabCase(name) === singular) ? flag : singular,
    flag,
  ]);
  return [...flags].map((name, index) => {
    const option = new Option(
      `--${name} <${getPlaceholder(field, singular)}>`,
      formatFieldHelp(field),
    ).hideHelp(index > 0);
    return option
      .argParser(createValueParser(field))
      .makeOptionMandatory(field.isRequired && flags.size === 1);
  });
}

/** Maps each option and argument to its input field, for completion and help. */
export const FIELD_BY_PARAMETER = new WeakMap<Option | Argument, InputField>();

/**
 * Adds the arguments and flags of `operation` to `command`. Returns a function that reads the operation's input after
 * parsing.
 */
export function addOperationParameters(
  command: Command,
  operation: OperationDescriptor,
  excludedFields: string[] = [],
) {
  const fields = operation.fields.filter(
    ({ name }) => !FIELDS_WITHOUT_FLAG.includes(name) && !excludedFields.includes(name),
  );
  const positional = operation.args.flatMap((name) => fields.find((field) => field.name === name) ?? []);
  const lastPositional = positional.at(-1);
  const stdinField =
    lastPositional?.isRequired && ["prompt", "text"].includes(lastPositional.name) ? lastPositional : null;
  for (const field of positional) {
    // `query` is variadic, so that search terms need no quotes.
    const name =
      field.type === "list" || field.name === "query" || BULK_OPERATION_PATTERN.test(operation.name)
        ? `${field.name}...`
        : field.name;
    const help =
      field === stdinField
        ? `${formatFieldHelp(field) || "The text"}; or pipe it in`
        : formatFieldHelp(field);
    const argument = new Argument(field.isRequired && field !== stdinField ? `<${name}>` : `[${name}]`, help);
    command.addArgument(
      field.choices.length > 0 || isJsonField(field)
        ? argument.argParser(createValueParser(field))
        : argument,
    );
    FIELD_BY_PARAMETER.set(argument, field);
  }
  const flags = fields
    .filter((field) => !positional.includes(field))
    .map((field) => ({ field, options: createOptions(field, fields) }));
  const hasTaskFields = fields.some(({ name }) => name === "onePass");
  const isAdvanced = ({ name }: InputField) => hasTaskFields && !COMMON_FIELDS.includes(name);
  for (const { field, options } of flags.toSorted(
    (left, right) => Number(isAdvanced(left.field)) - Number(isAdvanced(right.field)),
  )) {
    for (const option of options) {
      command.addOption(isAdvanced(field) ? option.helpGroup("More options:") : option);
      FIELD_BY_PARAMETER.set(option, field);
    }
  }

  return async (): Promise<Record<string, unknown>> => {
    const input: Record<string, unknown> = {};
    for (const [index, field] of positional.entries()) {
      const rawValue = command.processedArgs[index];
      if (rawValue !== undefined && (field.type !== "list" || rawValue.length > 0))
        input[field.name] = await parseFieldValue(field, rawValue);
    }
    for (const { field, options } of flags) {
      const names = new Set(options.map((option) => option.attributeName()));
      const rawValue = [...names].flatMap((name) => command.getOptionValue(name) ?? []);
      if (rawValue.length > 0)
        input[field.name] = await parseFieldValue(field, isRepeatable(field) ? rawValue : rawValue[0]);
    }
    if (stdinField && !(stdinField.name in input))
      input[stdinField.name] =
        (await readPipedText()) || command.error(`error: missing required argument '${stdinField.name}'`);
    return input;
  };
}
