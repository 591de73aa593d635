import * as fc from "fast-check";
import { expect, test } from "vitest";
import { getMissionOverview, withMissionOverview } from "../../core/missions/overview.ts";
import { TASK_PRIORITIES, TASK_STATUSES } from "../../core/task/vocabulary.ts";
import { MISSION_LOG_FIELDS, parseMissionLog } from "./log-file.ts";
import { MissionLogSync } from "./log-sync.ts";

const lineArbitrary = fc.oneof(
  fc.string({ unit: "grapheme", maxLength: 12 }),
  fc.constantFrom(
    "",
    "- status: done",
    "priority: P0",
    "### Later",
    "# Title",
    "```",
    "---",
    "  ## Next",
    "<!-- T-1 synced 000000.000000.000000.000000 -->",
  ),
);
const promptArbitrary = fc.array(lineArbitrary, { maxLength: 5 }).map((lines) => lines.join("\n"));
const FIELD_ARBITRARIES = {
  status: fc.constantFrom(...TASK_STATUSES),
  priority: fc.constantFrom(...TASK_PRIORITIES),
  fleet: fc.constantFrom("auto", "0", "3", "12"),
  overview: promptArbitrary.map(getMissionOverview),
};
const entryArbitrary = fc.record(FIELD_ARBITRARIES, { noNullPrototype: true });
const changesArbitrary = fc.record(FIELD_ARBITRARIES, { requiredKeys: [], noNullPrototype: true });
const entriesArbitrary = fc.array(entryArbitrary, { minLength: 1, maxLength: 4 });

/** Creates in-memory dossiers that accept every change except the statuses in `rejectedStatuses`. */
function createFixture(initial, rejectedStatuses = []) {
  const dossiers = initial.map((values, index) => ({
    id: `T-${index + 1}`,
    name: `mission-${index + 1}`,
    entry: { ...values },
  }));
  const findDossier = (id) => dossiers.find((dossier) => dossier.id === id);
  const state = {
    dossiers,
    text: "",
    applied: [],
    sync: new MissionLogSync(),
    run(choice) {
      const apply = (id, { status, ...remainder }) => {
        state.applied.push(id);
        findDossier(id).entry = {
          ...findDossier(id).entry,
          ...remainder,
          ...(status && !rejectedStatuses.includes(status) && { status }),
        };
        return findDossier(id).entry;
      };
      const result = state.sync.run(
        state.text,
        { missions: dossiers, reread: (id) => findDossier(id).entry, apply },
        choice,
      );
      state.text = result.text;
      return result;
    },
  };
  state.run();
  return state;
}

/** Simulates a user editing the first mission's block in `text`. */
function editFirstBlock(text, { overview, ...fields }) {
  const { preamble, blocks } = parseMissionLog(text);
  const [heading, blank, ...remainder] = blocks[0].lines;
  const head = remainder.slice(0, 4).map((oldLine) => {
    const field = Object.keys(fields).find((name) => oldLine.startsWith(`- ${name}:`));
    return field ? `- ${field}: ${fields[field]}` : oldLine;
  });
  const body = overview === undefined ? remainder.slice(4) : ["", overview, ""];
  return [
    ...preamble,
    heading,
    blank,
    ...head,
    ...body,
    ...blocks.slice(1).flatMap(({ lines }) => lines),
  ].join("\n");
}

const parseLogEntries = (text) => parseMissionLog(text).blocks.map((block) => block.entry);
const getChangedFields = (base, target) =>
  Object.fromEntries(Object.entries(target).filter(([field, value]) => value !== base[field]));

test("the log matches the dossiers, and a second sync changes nothing", async () => {
  await fc.assert(
    fc.property(entriesArbitrary, (initial) => {
      const state = createFixture(initial);
      const { text } = state;
      expect(parseLogEntries(text)).toEqual(initial);
      state.sync = new MissionLogSync();
      expect(state.run().text).toBe(text);
      expect(state.applied).toEqual([]);
    }),
  );
});

test("changes propagate in both directions, and a conflict blocks the sync until one side is chosen", async () => {
  const keep = fc.constantFrom("log", "dossier");
  await fc.assert(
    fc.property(
      entriesArbitrary,
      changesArbitrary,
      changesArbitrary,
      keep,
      fc.boolean(),
      (initial, logEdits, dossierEdits, keep, shouldRestart) => {
        const [base, ...otherEntries] = initial;
        const [logChanges, dossierChanges] = [
          getChangedFields(base, logEdits),
          getChangedFields(base, dossierEdits),
        ];
        const state = createFixture(initial);
        const saved = editFirstBlock(state.text, logChanges);
        state.text = saved;
        Object.assign(state.dossiers[0].entry, dossierChanges);
        if (shouldRestart) state.sync = new MissionLogSync();

        const conflictingFields = MISSION_LOG_FIELDS.filter(
          (field) =>
            field in logChanges && field in dossierChanges && logChanges[field] !== dossierChanges[field],
        );
        expect(
          state
            .run()
            .conflicts.get("T-1")
            ?.map(({ field }) => field) ?? [],
        ).toEqual(conflictingFields);
        if (conflictingFields.length > 0) {
          expect(state.text).toBe(saved);
          expect(state.dossiers[0].entry).toEqual({ ...base, ...dossierChanges });
          expect(state.run({ id: "T-1", keep }).conflicts.size).toBe(0);
        }
        const expected =
          keep === "log"
            ? { ...base, ...dossierChanges, ...logChanges }
            : { ...base, ...logChanges, ...dossierChanges };
        expect(state.dossiers.map((dossier) => dossier.entry)).toEqual([expected, ...otherEntries]);
        expect(parseLogEntries(state.text)).toEqual([expected, ...otherEntries]);
      },
    ),
    { numRuns: 300 },
  );
});

test("repeatedly saving a stale editor buffer changes only the edited fields", async () => {
  const rounds = fc.array(
    fc.record({ status: FIELD_ARBITRARIES.status, overview: FIELD_ARBITRARIES.overview }),
    { maxLength: 5 },
  );
  await fc.assert(
    fc.property(entryArbitrary, rounds, (base, rounds) => {
      const state = createFixture([base]);
      const buffer = state.text;
      for (const { status, overview } of rounds) {
        state.dossiers[0].entry.status = status;
        state.run();
        const isFresh = status === base.status && state.dossiers[0].entry.overview === base.overview;
        state.text = editFirstBlock(isFresh ? state.text : buffer, { overview });
        expect(state.run().conflicts.size).toBe(0);
        expect(state.dossiers[0].entry).toEqual({ ...base, status, overview });
      }
    }),
  );
});

test("other text is preserved, and deleting a mission removes only generated lines", async () => {
  const linesArbitrary = fc.array(fc.stringMatching(/^[a-z ]{1,20}$/), { maxLength: 3 });
  await fc.assert(
    fc.property(
      entryArbitrary,
      linesArbitrary,
      linesArbitrary,
      fc.boolean(),
      (base, above, below, wasEdited) => {
        const state = createFixture([base]);
        const logText = wasEdited
          ? editFirstBlock(state.text, { overview: `${base.overview}\nMy words` })
          : state.text;
        state.text = [...above, logText, "## Ideas", ...below].join("\n");
        state.dossiers.pop();
        const { text } = state.run();
        expect(text.startsWith(above.join("\n"))).toBe(true);
        expect(text.endsWith(["## Ideas", ...below].join("\n"))).toBe(true);
        expect(text.includes("## mission-1")).toBe(wasEdited);
      },
    ),
  );
});

test("a new overview replaces the old one and leaves the brief's sections", async () => {
  await fc.assert(
    fc.property(promptArbitrary, FIELD_ARBITRARIES.overview, (brief, overview) => {
      fc.pre(!/^#\s/.test(overview));
      const result = withMissionOverview(`${brief}\n## Scope\nAll`, overview);
      expect(getMissionOverview(result)).toBe(overview);
      expect(result.endsWith("## Scope\nAll")).toBe(true);
    }),
  );
});

const BASE_ENTRY = { status: "backlog", priority: "P2", fleet: "auto", overview: "Sell more" };

test("manually formatted fields are parsed, and their formatting is preserved", () => {
  const state = createFixture([BASE_ENTRY]);
  const fields = "* **Status:** In Progress\n**Priority**: `high`\n  FLEET : 4";
  state.text = state.text.replace(/- status.*auto/s, fields);
  expect(state.run().text).toContain(fields);
  expect(state.dossiers[0].entry).toEqual({ ...BASE_ENTRY, status: "active", priority: "P1", fleet: "4" });
});

test("a rejected status is reverted, and an invalid value is reported and preserved", () => {
  const state = createFixture([BASE_ENTRY], ["done"]);
  state.text = editFirstBlock(state.text, { status: "done", priority: "soon", overview: "Sell all" });
  const { text, problems } = state.run();
  expect(text).toContain("- status: backlog\n- priority: soon\n");
  expect(problems).toMatchObject([{ id: "T-1", field: "priority", line: 8 }]);
  expect(state.dossiers[0].entry).toEqual({ ...BASE_ENTRY, overview: "Sell all" });
});

test("a block is matched by its sync marker after a rename, and by name if the marker is removed", () => {
  const state = createFixture([BASE_ENTRY]);
  state.dossiers[0].name = "sales";
  expect(parseMissionLog(state.run().text).blocks.map(({ name }) => name)).toEqual(["sales"]);
  const buildBlockWithoutMarker = (priority) => `## sales\npriority: ${priority}\n\nSell more\n`;
  state.text = buildBlockWithoutMarker("P0");
  state.run();
  expect(parseLogEntries(state.text)).toEqual([{ ...BASE_ENTRY, priority: "P0" }]);
  // After a restart there is no baseline, so the changed side cannot be determined.
  Object.assign(state, { text: buildBlockWithoutMarker("P4"), sync: new MissionLogSync() });
  expect(state.run().conflicts.get("T-1")).toEqual([{ field: "priority", log: "P4", dossier: "P0" }]);
});

test("a long run of one character is read as fast as any text", () => {
  const [block] = parseMissionLog(`## long\n- fleet: 1${"*".repeat(1_000_000)}a\n`).blocks;
  expect(block.problems).toMatchObject([{ field: "fleet", line: 2 }]);
});
