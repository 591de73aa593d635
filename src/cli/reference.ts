/** Generates the reference pages under docs/ from the commands and the contract, for `npm run reference`. */
import type { Command } from "commander";
import { operationEntries } from "../contract/index.ts";
import { listInputFields } from "../contract/schemas/field-introspection.ts";
import type { InputField } from "../contract/schemas/input-field.ts";
import { joinParagraphs } from "../core/text/paragraphs.ts";
import { describeRequiredAuth } from "../server/http/openapi.ts";
import { buildOperationDescriptors } from "./client/describe-operations.ts";
import { getCommandPath, listCommandExamples } from "./help/help.ts";
import { buildProgram } from "./program.ts";

const GENERATED_NOTICE = "`npm run reference` makes this page from the contract.";

const formatInlineCode = (text: string) => `\`${text}\``;
const formatSentence = (text: string) => `${text.replace(/\.$/, "")}.`;

function formatMarkdownTable(headings: string[], rows: string[][]): string | false {
  const formatRow = (cells: string[]) =>
    `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return (
    rows.length > 0 &&
    [formatRow(headings), `|${"---|".repeat(headings.length)}`, ...rows.map(formatRow)].join("\n")
  );
}

/**
 * Builds every command with its flags. Defines `DESCRIBED_OPERATIONS` first, since only the bundler injects that
 * global.
 */
export function buildFullProgram(): Command {
  Object.assign(globalThis, { DESCRIBED_OPERATIONS: JSON.stringify(buildOperationDescriptors()) });
  return buildProgram(null);
}

function renderCommandSection(command: Command): string {
  const help = command.createHelp();
  const children = help.visibleCommands(command);
  const usage = command.registeredArguments.map((argument) => {
    const name = argument.name().toUpperCase() + (argument.variadic ? "..." : "");
    return argument.required ? name : `[${name}]`;
  });
  const rows = [
    ...command.registeredArguments
      .filter(({ description }) => description)
      .map((argument) => [formatInlineCode(argument.name().toUpperCase()), argument.description]),
    ...command.options
      .filter(({ hidden }) => !hidden)
      .map(({ flags, description }) => [formatInlineCode(flags), description]),
  ];
  const isTopLevel = !command.parent?.parent;
  return joinParagraphs(
    command.parent
      ? `${isTopLevel ? "##" : "###"} ${[getCommandPath(command), ...usage].join(" ")}`
      : GENERATED_NOTICE,
    formatSentence(command.description()),
    formatMarkdownTable(["Takes", "Means"], rows),
    isTopLevel && `\`\`\`sh\n${listCommandExamples(command).join("\n")}\n\`\`\``,
    ...children.map(renderCommandSection),
  );
}

function formatFieldType({ type, choices, isNullable, isRequired, fallback }: InputField): string {
  const hasPrintableDefault = fallback !== undefined && typeof fallback !== "object";
  const notes = [
    choices.map(formatInlineCode).join(", "),
    isNullable && "or null",
    isRequired && "required",
    hasPrintableDefault && `default ${formatInlineCode(JSON.stringify(fallback))}`,
  ];
  return [type, ...notes].filter(Boolean).join("; ");
}

function renderRouteSections(): string[] {
  const groups = Map.groupBy(operationEntries, ([name]) => name.split(".")[0]);
  return [...groups].flatMap(([group, members]) => [
    `## ${group}`,
    ...members.map(([name, operation]) =>
      joinParagraphs(
        `### ${operation.route}`,
        `${formatInlineCode(name)}: ${formatSentence(operation.summary)} ${describeRequiredAuth(name, operation)}`,
        formatMarkdownTable(
          ["Field", "Type", "Means"],
          listInputFields(operation).map((field) => [
            formatInlineCode(field.name),
            formatFieldType(field),
            field.description,
          ]),
        ),
      ),
    ),
  ]);
}

/** Returns the content of each page, keyed by repository-relative path. */
export function renderReferencePages(): Record<string, string> {
  const routes =
    "Routes are under `/api/v1`. The page `/docs` of a running board has these too, with their answers.";
  return {
    "docs/reference/cli.md": `${joinParagraphs("# CLI reference", renderCommandSection(buildFullProgram()))}\n`,
    "docs/reference/api.md": `${joinParagraphs("# API reference", `${GENERATED_NOTICE} ${routes}`, ...renderRouteSections())}\n`,
  };
}
