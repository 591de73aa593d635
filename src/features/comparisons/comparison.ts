/**
 * A comparison gives one brief to several agents. Candidates are ordinary tasks whose `comparison` field is the first
 * candidate's ID.
 */

import type { AgentRegistry } from "../../agents/registry.ts";
import type { ParsedOperationInput } from "../../contract/index.ts";
import type { Comparison } from "../../contract/views/merge.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import type { TaskCommand } from "../../core/lifecycle/commands.ts";
import { validateReferences } from "../../core/lifecycle/references.ts";
import type { Actor } from "../../core/task/events.ts";
import type { Task } from "../../core/task/task.ts";
import { isOpenStatus, type TaskSource, USER_ASSIGNEE } from "../../core/task/vocabulary.ts";
import { SECOND_MS } from "../../core/time/durations.ts";
import type { TaskCommandService } from "../../engine/commands/task-command-service.ts";
import type { Runtime } from "../../engine/runtime/runtime.ts";
import { validateUploads } from "../../engine/tasks/attachments.ts";
import { collectKnownNames } from "../../engine/tasks/decision-context.ts";
import { buildTaskFields, validateBaseBranch } from "../../engine/tasks/task-input.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import type { ViewBuilder } from "../../engine/views/view-builder.ts";
import { listComparisonCandidateIds } from "../../storage/index/merge-queries.ts";
import type { Store } from "../../storage/store.ts";

export interface ComparisonDependencies {
  runtime: Runtime;
  store: Store;
  agents: AgentRegistry;
  tasks: TaskService;
  commands: TaskCommandService;
  views: ViewBuilder;
}

export async function createComparison(
  deps: Pick<ComparisonDependencies, "store" | "agents" | "tasks">,
  { agents, ...input }: ParsedOperationInput<"compare.add">,
  origin: { actor: Actor; source: TaskSource },
): Promise<string> {
  const { tasks } = deps;
  const candidates = agents.map((agent) => buildTaskFields(deps, { ...input, agent }, origin.source));
  for (const fields of candidates) {
    if (fields.agent === USER_ASSIGNEE)
      throw new DomainError("invalid", "A comparison is between agents. Leave `me` out.");
    if (fields.fleet)
      throw new DomainError("invalid", "A comparison is between single agents. Leave /multitask out.");
    if (fields.review === "none")
      throw new DomainError(
        "invalid",
        "Compared work waits for your choice, so its review cannot be `none`.",
      );
    // Validate every agent before creating any task, so that creation is all-or-nothing. Candidates differ only in
    // their agent.
    const domainError = validateReferences("", { agent: fields.agent }, [], collectKnownNames(deps));
    if (domainError) throw domainError;
  }
  await validateBaseBranch(deps.store, candidates[0]?.project, input.base);
  const uploads = (await validateUploads(deps.store.home, input.attachments)).prepareAttachments([]);
  const startCommands: TaskCommand[] = input.start ? [{ type: "start" }] : [];
  const options = {
    actor: origin.actor,
    titleIsDerived: false,
    commands: [...uploads.commands, ...startCommands],
    beforeCommit: uploads.store,
  };
  let comparison = "";
  for (const fields of candidates) {
    const { id } = tasks.create({ ...fields, comparison: comparison || null }, options);
    comparison ||= id;
    tasks.applyCommands(id, { type: "edit", changes: { comparison } }, origin.actor);
  }
  return comparison;
}

function getCandidates(
  { store, tasks }: Pick<ComparisonDependencies, "store" | "tasks">,
  id: string,
): Task[] {
  // `id` still identifies the comparison if its first task was deleted.
  const ids = listComparisonCandidateIds(store, tasks.findIndexed(id)?.comparison ?? id);
  if (ids.length > 0) return ids.map((candidate) => tasks.get(candidate));
  throw new DomainError(
    "not_found",
    `${tasks.get(id).id} is not part of a comparison. Make one with \`missionctl compare add\`.`,
  );
}

/** Returns the seconds that `task` spent in the `active` status, excluding time queued or waiting for the user. */
function sumActiveSeconds(deps: Pick<ComparisonDependencies, "runtime" | "store">, task: Task): number {
  let [totalMs, activeSince] = [0, 0];
  for (const event of deps.store.tasks.readEvents(task)) {
    if (event.type !== "moved") continue;
    if (activeSince) totalMs += Date.parse(event.at) - activeSince;
    activeSince = event.to === "active" ? Date.parse(event.at) : 0;
  }
  return Math.round((totalMs + (activeSince && deps.runtime.now().getTime() - activeSince)) / SECOND_MS);
}

export function buildComparisonView(
  deps: Pick<ComparisonDependencies, "runtime" | "store" | "tasks" | "views">,
  id: string,
): Comparison {
  const candidates = getCandidates(deps, id);
  const remaining = candidates.filter(({ status }) => status !== "cancelled");
  return {
    id: candidates[0]?.comparison ?? id,
    title: candidates[0]?.title ?? "",
    kept: (remaining.length === 1 && remaining[0]?.id) || null,
    rivals: candidates.map((task) => ({
      ...deps.views.toTaskView(task),
      seconds: sumActiveSeconds(deps, task),
    })),
  };
}

/** Cancels each open candidate other than `id`. Does not accept task `id`. */
export async function keepCandidate(
  deps: Pick<ComparisonDependencies, "store" | "tasks" | "commands">,
  id: string,
  actor: Actor,
): Promise<void> {
  const candidates = getCandidates(deps, id);
  const { status, agent } = deps.tasks.get(id);
  if (status === "cancelled") throw new DomainError("refused", `${id} is cancelled. Reopen it to keep it.`);
  const reason = `You kept ${id}, by ${agent}, in its place`;
  await Promise.all(
    candidates
      .filter((candidate) => candidate.id !== id && isOpenStatus(candidate.status))
      .map((candidate) => deps.commands.executeCommand(candidate.id, { type: "cancel", reason }, actor)),
  );
}
