/**
 * Scenarios for read-only operations. Operations without required input are derived from the contract and not listed.
 */
import { type OperationName, operationEntries } from "../../../../src/contract/index.ts";
import type { BenchmarkEnvironment } from "../benchmark-environment.ts";
import type { TimedCall } from "../transports.ts";

type ReadRequest = [name: OperationName, input: object, variant?: string];

const READS_WITHOUT_INPUT = operationEntries
  .filter(([, { route, input }]) => route.startsWith("GET") && input.safeParse({}).success)
  .map(([name]): ReadRequest => [name, {}]);

function listReadRequests({ fixtures }: BenchmarkEnvironment): ReadRequest[] {
  const { largest: id, changedFile: path, mission, schedule, knowledge, note } = fixtures;
  const buildRequests = (input: object, ...names: OperationName[]) =>
    names.map((name): ReadRequest => [name, input]);
  const prompt = "Fix the slow invoice before the nightly report";
  const readsWithInput: ReadRequest[] = [
    ...buildRequests({ id }, "task.show", "task.wait", "task.log", "task.timeline", "task.diff", "task.runs"),
    ...buildRequests({ id }, "task.turns", "task.learnings", "task.children", "task.advice"),
    ...buildRequests({ id }, "merge.status", "preview.show"),
    ...buildRequests(
      { name: mission },
      "mission.show",
      "mission.timeline",
      "mission.files",
      "mission.dossier",
    ),
    ...buildRequests({ name: schedule }, "schedule.show", "schedule.history", "schedule.scores"),
    ...buildRequests({ name: "scripted" }, "agent.show", "heartbeat.log"),
    ...buildRequests({ name: knowledge }, "knowledge.notes", "knowledge.graph"),
    ...buildRequests({ prompt, project: "shop" }, "task.similar", "brief.read"),
    ["task.file", { id, path }],
    ["project.branches", { name: "shop" }],
    ["schedule.preview", { cron: "0 2 * * 1" }],
    ["mission.plan", { name: mission }],
    ["mission.read", { name: mission, path: "decisions.md" }],
    ["mission.page", { page: "log" }],
    ["knowledge.read", { name: knowledge, note }],
    ["activity.events", { key: `${id}#1` }],
    ["search", { query: "expired coupon" }],
  ];
  return [
    ...new Map([...READS_WITHOUT_INPUT, ...readsWithInput].map((request) => [request[0], request])).values(),
  ];
}

/** Read requests with the filters and date ranges that the web app uses. */
const FILTERED_READS: ReadRequest[] = [
  ["task.list", { query: "invoice", sort: "updated" }, "filtered"],
  ["board.show", { project: "api", label: ["cart"] }, "filtered"],
  ["search", { query: "the" }, "a word that is everywhere"],
  ["search", { query: "cart", project: "api" }, "one project"],
  ["inbox.show", { project: "api", agent: "builder" }, "scoped"],
  ["activity.feed", { status: ["failed"], agent: ["builder"] }, "filtered"],
  ["activity.overview", { days: 90 }, "90 days"],
  ["activity.operators", { days: 90 }, "90 days"],
  ["spend", { days: 365 }, "a year"],
];

export async function runReadScenario(call: TimedCall, environment: BenchmarkEnvironment): Promise<void> {
  for (const [name, input] of listReadRequests(environment)) await call(name, input as never);
}

export async function runFilteredReadScenario(call: TimedCall): Promise<void> {
  for (const [name, input, variant] of FILTERED_READS) await call(name, input as never, variant);
}
