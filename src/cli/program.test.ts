import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { operationEntries } from "../contract/index.ts";
import { listInputFields } from "../contract/schemas/field-introspection.ts";
import { findSubcommand } from "./commands/operation-commands.ts";
import { COMMAND_EXAMPLES } from "./help/examples.ts";
import { getCommandPath, listCommandExamples } from "./help/help.ts";
import { HELP_SECTIONS } from "./help/help-sections.ts";
import { FIELD_BY_PARAMETER } from "./input/flags.ts";
import { expandShorthand } from "./input/shorthand.ts";
import { OUTPUT_RENDERERS } from "./output/index.ts";
import { buildFullProgram, renderReferencePages } from "./reference.ts";

const ownerOperations = operationEntries.filter(([, { caller }]) => !caller);
const listAllCommands = (parent) =>
  parent.commands
    .filter((command) => command.name() !== "__complete")
    .flatMap((command) => [command, ...listAllCommands(command)]);

test("every owner operation has a command that exposes all of its fields", () => {
  const program = buildFullProgram();
  // These fields come from the confirmation prompt or --yes, from `-`, and from the working directory.
  const implicitFields = ["confirm", "upload", "defaultProject"];
  for (const [name, operation] of ownerOperations) {
    const command = name.split(".").reduce((parent, word) => parent && findSubcommand(parent, word), program);
    expect(command, name).toBeDefined();
    const exposedFields = [...command.registeredArguments, ...command.options].map(
      (parameter) => FIELD_BY_PARAMETER.get(parameter)?.name,
    );
    expect(
      listInputFields(operation).filter(
        (field) => ![...exposedFields, ...implicitFields].includes(field.name),
      ),
      name,
    ).toEqual([]);
  }
});

test("every command has a description and a help section", () => {
  const program = buildFullProgram();
  const groupedCommands = Object.values(HELP_SECTIONS).flatMap(Object.keys);
  expect(
    listAllCommands(program)
      .filter((command) => !command.description())
      .map(getCommandPath),
  ).toEqual([]);
  expect(
    listAllCommands(program)
      .map(getCommandPath)
      .filter((path) => !path.includes(" "))
      .sort(),
  ).toEqual(groupedCommands.sort());
});

test("every operation that returns no task has a renderer", () => {
  const selfPrintingOperations = ["stop", "open", "demo", "task.log"];
  const operationsWithoutRenderer = ownerOperations.filter(
    ([name, { output }]) => !OUTPUT_RENDERERS[name] && !output.shape?.canVerify,
  );
  expect(operationsWithoutRenderer.map(([name]) => name).sort()).toEqual(selfPrintingOperations.sort());
});

test("every example is a command line that parses, and every command has one", async () => {
  const examplesByCommand = listAllCommands(buildFullProgram()).map(listCommandExamples);
  expect(examplesByCommand.filter((examples) => examples.length === 0)).toEqual([]);
  const program = buildFullProgram();
  for (const command of listAllCommands(program)) command.action(() => {});
  for (const example of new Set([...COMMAND_EXAMPLES, ...examplesByCommand.flat()])) {
    const line = example.slice(example.lastIndexOf("missionctl ")).replace(/\)$| [|>] \S+$/, "");
    const words = line.match(/"[^"]*"|'[^']*'|\S+/g).map((word) => word.replace(/^(["'])(.*)\1$/, "$2"));
    await expect(program.parseAsync(words.slice(1), { from: "user" }), example).resolves.toBeDefined();
  }
});

test("the reference pages are current", () => {
  for (const [path, text] of Object.entries(renderReferencePages())) {
    const isCurrent = readFileSync(join(import.meta.dirname, "../..", path), "utf8") === text;
    expect(isCurrent, `${path} is stale. Run \`npm run reference\`.`).toBe(true);
  }
});

test.each([
  ["--port 0", "serve --port 0"],
  ["--home h inbox", "--home h inbox show"],
  ["ask --kind review --json", "ask list --kind review --json"],
  ["ask --json answer T-1 allow", "ask --json answer T-1 allow"],
  ["help task add", "task add --help"],
  ["board --help", "board --help"],
])("`%s` expands to `%s`", (input, expected) => {
  expect(expandShorthand(input.split(" ")).join(" ")).toBe(expected);
});

/** Users' scripts depend on these flags and command lines. */
const TASK_FLAGS = `--title T --project p --agent a --permission balanced --plan --review score --criterion A --criterion B
  --check true --check false --label a --label b`;
const LINK_FLAGS = "--needs T-1 --needs T-2 --parent T-3 --attach a.png --attach b.png --start";
const PUBLIC_COMMAND_LINES = [
  ...["serve --port 0 --no-open", "demo", "status", "stop", "open", "token", "doctor", "search text"],
  ...["config set port 1", "project add . --name shop", "agent add a --access ask -- run --acp"],
  `task add text ${TASK_FLAGS} ${LINK_FLAGS}`,
  ...["task list --status review --limit 1", "task log T-1 --follow", "task wait T-1 --timeout 1"],
  ..."show edit diff start stop retry repeat merge reopen archive delete"
    .split(" ")
    .map((verb) => `task ${verb} T-1`),
  ...["say", "return", "cancel"].map((verb) => `task ${verb} T-1 text`),
  ...[
    "task accept T-1 --score objective=4 --score design=3 --comment text --force",
    "ask list",
    "ask answer T-1.1 allow",
  ],
  ...[`schedule add s text --cron @daily --tz UTC ${TASK_FLAGS}`, "schedule show s"],
  ...[`mission add m text ${TASK_FLAGS} ${LINK_FLAGS}`, "mission plan m", "mission dispatch m --fleet 2"],
  ...["import a.csv --project p", "export", "worker --nats nats://broker.example.com"],
];

test("the public command lines parse, with the global flags", async () => {
  const program = buildFullProgram();
  for (const command of listAllCommands(program)) command.action(() => {});
  for (const line of PUBLIC_COMMAND_LINES) {
    const words = ["--json", "--yes", "--home", "h", ...line.split(/\s+/)];
    await expect(program.parseAsync(words, { from: "user" }), line).resolves.toBeDefined();
  }
});
