import { z } from "zod";
import { HOST_LIST_HINT, isValidHostList } from "./addresses.ts";

function createCountSchema(defaultValue: number, description: string, minimum = 0) {
  return z.number().int().min(minimum).max(1_000_000).default(defaultValue).describe(description);
}

function createToggleSchema(defaultValue: boolean, description: string) {
  return z.boolean().default(defaultValue).describe(description);
}

/** Null, which the user enters as `off`, means unlimited. */
function createCapSchema(defaultValue: number | null, description: string) {
  return z.number().positive().nullable().default(defaultValue).describe(description);
}

function createStringSchema(description: string) {
  return z.string().nullable().default(null).describe(description);
}

/** The keys are the dotted paths in `config.yaml`, as passed to `missionctl config set`. */
export const settingsSchema = z.object({
  port: z.number().int().min(0).max(65535).default(4680).describe("The port to try first"),
  editor: createStringSchema("The command that opens a folder in your editor"),
  "defaults.project": createStringSchema("The project of a task that names none"),
  "defaults.agent": createStringSchema("The agent of a task that names none"),
  "defaults.permission": z
    .enum(["ask", "balanced"])
    .default("ask")
    .describe("The permission of a task that you add and that names none"),
  "limits.running": createCountSchema(10, "Runs that work at once; the rest queue"),
  "limits.idle": createCountSchema(
    4,
    "Agents kept alive while they wait for you; more save resuming but cost memory",
  ),
  "limits.turns": createCountSchema(
    5,
    "Times that failed verification sends the work back before it goes to Review",
  ),
  "limits.retries": createCountSchema(3, "Times that a task is retried after its agent dies or stalls"),
  "limits.working": createCountSchema(10, "Cards in Working before the column turns red"),
  "limits.review": createCountSchema(4, "Cards in Review before the column turns red"),
  "autoStart.enabled": createToggleSchema(false, "Start backlog tasks as slots come free"),
  "autoStart.holdForReview": createToggleSchema(false, "Hold auto-start while Review is over its limit"),
  "timeouts.agentStart": createCountSchema(60, "Seconds an agent may take to start", 1),
  "timeouts.command": createCountSchema(600, "Seconds a check or a set-up command may take", 1),
  "timeouts.lease": createCountSchema(180, "Seconds without a sign of life before a run is stalled", 1),
  "timeouts.renew": createCountSchema(
    60,
    "Seconds between renewals of a lease; at most a third of the lease is used",
    1,
  ),
  "timeouts.silence": createCountSchema(
    900,
    "Seconds that an agent may be silent with no command running",
    1,
  ),
  "budget.dayCost": createCapSchema(50, "Dollars a day, for all agents together"),
  "budget.dayTokens": createCapSchema(
    100_000_000,
    "Tokens a day, which also holds agents that report no price",
  ),
  "budget.taskCost": createCapSchema(null, "Dollars for a task that sets no cap of its own"),
  "budget.taskTokens": createCapSchema(null, "Tokens for a task that sets no cap of its own"),
  prices: z
    .record(z.string(), z.number().min(0))
    .default({})
    .describe("Dollars for a million tokens, by model or agent, for those that report no price"),
  paused: createToggleSchema(false, "Hold every agent and the queue"),
  "worktrees.closedHours": createCountSchema(1, "Hours that a done or cancelled task keeps its worktree"),
  "worktrees.idleHours": createCountSchema(
    168,
    "Hours that an untouched task in Review or the backlog keeps its worktree",
  ),
  "worktrees.keptDays": createCountSchema(
    14,
    "Days that build output is kept after its worktree, if the task's branch has the work",
  ),
  "worktrees.keptMegabytes": createCountSchema(
    2000,
    "Megabytes of files kept from removed worktrees before you are asked about them",
    1,
  ),
  "missions.maxWorkers": createCountSchema(
    8,
    "Terminals in a fleet whose size you did not choose, commander included",
    1,
  ),
  "missions.fleet": createCountSchema(3, "Terminals in the fleet of a mission with no operations", 1),
  "missions.maxOperations": createCountSchema(
    40,
    "Tasks that agents may create under one mission or team task",
  ),
  "missions.maxDepth": createCountSchema(2, "Levels of tasks that agents may create under one", 1),
  "missions.staleDays": createCountSchema(14, "Days without activity before lint calls a mission stale", 1),
  "missions.archiveDays": createCountSchema(
    30,
    "Days after a mission ends before lint says to archive it",
    1,
  ),
  "learnings.budget": createCountSchema(4000, "Characters of learnings in a prompt"),
  "knowledge.budget": createCountSchema(12_000, "Characters of knowledge notes in a prompt"),
  "server.bind": createStringSchema(
    "An IP address to listen on as well, to serve beyond this machine",
  ).refine(
    (address) => address === null || z.regexes.ipv4.test(address) || z.regexes.ipv6.test(address),
    "give an IP address of this machine, or 0.0.0.0 for all of them",
  ),
  "server.hosts": createStringSchema(
    "The addresses under which the board may be reached, between commas",
  ).refine(isValidHostList, HOST_LIST_HINT),
  "workers.nats": createStringSchema(
    "The NATS server through which other machines take work, such as tls://host:4222",
  ),
  "workers.credentials": createStringSchema("A NATS credentials file"),
  "workers.ca": createStringSchema("A certificate authority to trust for NATS"),
  "workers.allowOpen": createToggleSchema(
    false,
    "Use a broker on another machine with no password or credentials",
  ),
  "sandbox.enabled": createToggleSchema(true, "Confine runs with bubblewrap wherever it works"),
});
export type Settings = z.infer<typeof settingsSchema>;
export type SettingKey = keyof Settings;
