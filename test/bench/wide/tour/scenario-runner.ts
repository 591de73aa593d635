/** Runs every operation, command and tool against one home, and reports any that were not timed. */
import { operationEntries } from "../../../../src/contract/index.ts";
import { ASSISTANT_TOOLS } from "../../../../src/server/mcp/assistant/tools.ts";
import type { BenchmarkEnvironment } from "../benchmark-environment.ts";
import { createCliCaller, createHttpCaller, type TimedCall } from "../transports.ts";
import * as files from "./file-scenarios.ts";
import * as integrations from "./integration-scenarios.ts";
import * as tools from "./mcp-scenarios.ts";
import { runFilteredReadScenario, runReadScenario } from "./read-scenarios.ts";
import * as runs from "./run-scenarios.ts";
import * as writes from "./write-scenarios.ts";

export const UNTIMED_OPERATIONS = {
  stop: "ends the server",
  demo: "starts a second server, on a home of its own",
  "agent.install": "downloads a program",
  "worker.drain": "needs a NATS server and a worker",
  "worker.resume": "needs a NATS server and a worker",
  "notify.retry": "needs a notification that has failed for good, which takes hours",
};

const WRITE_SCENARIOS = {
  agents: writes.runAgentScenario,
  learnings: writes.runLearningScenario,
  missions: writes.runMissionScenario,
  schedules: writes.runScheduleScenario,
  settings: writes.runSettingsScenario,
  tasks: writes.runTaskScenario,
};
type Scenario = (call: TimedCall, environment: BenchmarkEnvironment) => Promise<void>;

const SCENARIO_GROUPS: {
  createCaller: (environment: BenchmarkEnvironment) => TimedCall;
  rounds: number;
  scenarios: Record<string, Scenario>;
}[] = [
  {
    createCaller: createHttpCaller,
    rounds: 3,
    scenarios: { reads: runReadScenario, narrowedReads: runFilteredReadScenario },
  },
  {
    createCaller: createHttpCaller,
    rounds: 3,
    scenarios: {
      ...WRITE_SCENARIOS,
      attachments: files.runAttachmentScenario,
      dossiers: files.runDossierScenario,
      imports: files.runImportScenario,
    },
  },
  {
    createCaller: createHttpCaller,
    rounds: 1,
    scenarios: {
      comparing: runs.runComparisonScenario,
      conflicts: runs.runConflictScenario,
      experiments: runs.runExperimentScenario,
      failing: runs.runFailureScenario,
      reviewing: runs.runReviewScenario,
      steering: runs.runControlScenario,
      stoppedMerge: runs.runStoppedMergeScenario,
      notifications: integrations.runNotificationScenario,
      pullRequests: integrations.runPullRequestScenario,
      signingIn: integrations.runSignInScenario,
      assistantTools: tools.runAssistantToolScenario,
      commanderTools: tools.runCommanderToolScenario,
      plannerTools: tools.runPlannerToolScenario,
    },
  },
  { createCaller: createCliCaller, rounds: 1, scenarios: { commands: runReadScenario, ...WRITE_SCENARIOS } },
];

export const SCENARIO_NAMES = [
  ...new Set(SCENARIO_GROUPS.flatMap(({ scenarios }) => Object.keys(scenarios))),
];

async function setUpEnvironment({ board }: BenchmarkEnvironment): Promise<void> {
  board.addAgent("broken", [{ exit: 1, stderr: "Not signed in" }]);
  for (const [key, value] of Object.entries({ editor: "true", "limits.retries": "0" }))
    await board.call("config.set", { key, value });
  const dev = "node -e 'http.createServer((_, out) => out.end()).listen(process.env.PORT, process.env.HOST)'";
  await board.call("project.edit", { name: "shop", dev });
}

/** Runs the scenarios in `selectedNames`, or all scenarios if it is empty. Resolves with the error messages. */
export async function runScenarios(
  environment: BenchmarkEnvironment,
  selectedNames: string[],
): Promise<string[]> {
  const errors = new Set<string>();
  await setUpEnvironment(environment);
  for (const { createCaller, rounds, scenarios } of SCENARIO_GROUPS) {
    for (const [name, runScenario] of Object.entries(scenarios)) {
      for (
        let round = 0;
        round < rounds && (selectedNames.length === 0 || selectedNames.includes(name));
        round++
      )
        await runScenario(createCaller(environment), environment).catch((error) =>
          errors.add(`${name}: ${error.message}`),
        );
    }
  }
  return [...errors, ...(selectedNames.length === 0 ? listUntimedErrors(environment) : [])];
}

function listUntimedErrors({ stopwatch }: BenchmarkEnvironment): string[] {
  const labels = [
    ...operationEntries.flatMap(([name, { tool }]) => {
      if (name in UNTIMED_OPERATIONS) return [];
      return tool ? `MCP ${tool} (agent)` : `HTTP ${name}`;
    }),
    ...Object.keys(ASSISTANT_TOOLS).map((tool) => `MCP ${tool} (assistant)`),
  ];
  return labels
    .filter((label) => !stopwatch.samples.has(label))
    .map(
      (label) =>
        `${label} was not timed. Call it in a scenario, or list it in UNTIMED_OPERATIONS with the reason.`,
    );
}
