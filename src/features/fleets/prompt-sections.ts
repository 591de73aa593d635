import {
  buildLeadPrompt,
  buildMemberPrompt,
  createFleetLeadContext,
  type LeadContext,
} from "../../core/prompts/fleet-prompts.ts";
import { isLead, isMission, shouldMergeChildren, type Task } from "../../core/task/task.ts";
import { getChildConcurrencyLimit, listAncestorTasks, loadChildTasks } from "../../engine/tasks/task-tree.ts";
import type { Store } from "../../storage/store.ts";

function buildLeadContext(store: Store, task: Task): LeadContext {
  const parallel = getChildConcurrencyLimit(store, task);
  if (isMission(task)) return createFleetLeadContext(task.launch?.rows ?? [], parallel);
  const team = store.teams.get(task.team);
  const members = team?.members.map(({ agent, guidance }) => `- ${agent}${guidance ? `: ${guidance}` : ""}`);
  return { members: members ?? [], parallel, guidance: team?.body ?? "" };
}

export function buildLeadSection(store: Store, lead: Task): string {
  return buildLeadPrompt(loadChildTasks(store, lead.id), buildLeadContext(store, lead));
}

/** Returns the sections of the initial prompt that describe the role of `task` in a fleet or a team. */
export function buildFleetSections(store: Store, task: Task): string[] {
  const ancestors = listAncestorTasks(store, task);
  const [parent] = ancestors;
  return [
    ...(parent && shouldMergeChildren(parent)
      ? [buildMemberPrompt(parent, ancestors.find(isMission) ?? null)]
      : []),
    ...(isLead(task) ? [buildLeadSection(store, task)] : []),
  ];
}
