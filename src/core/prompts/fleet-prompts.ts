/** Builds the prompts for leads and for the agents that run their child tasks. */
import { getBoardColumn } from "../task/derived-state.ts";
import { isMerged, type Task } from "../task/task.ts";
import type { FleetRow } from "../task/task-schemas.ts";
import { joinParagraphs } from "../text/paragraphs.ts";

const MAX_SUMMARY_LENGTH = 1500;
const MAX_DOSSIER_LENGTH = 20_000;

function formatFailedChecks({ verification }: Task): string[] {
  return (verification?.results ?? [])
    .filter(({ passed }) => !passed)
    .map(({ command, output }) => `\`${command}\` fails: ${output.slice(-MAX_SUMMARY_LENGTH)}`);
}

function formatChildTask(child: Task): string {
  const needs = child.needs.length > 0 ? `, needs ${child.needs.join(", ")}` : "";
  const merged = isMerged(child) ? ", merged" : "";
  const asks =
    child.status === "waiting"
      ? child.asks.map(
          ({ kind, text }) => `Waits for the person (${kind}): ${text.slice(0, MAX_SUMMARY_LENGTH)}`,
        )
      : [];
  const details = [child.summary?.slice(0, MAX_SUMMARY_LENGTH), ...formatFailedChecks(child), ...asks].filter(
    Boolean,
  );
  return [
    `- ${child.id} ${child.title} (${child.status}${merged}, ${child.agent ?? "no agent"}${needs})`,
    ...details,
  ]
    .join("\n")
    .replaceAll("\n", "\n  ");
}

export function formatChildTasks(children: Task[]): string {
  return children.map(formatChildTask).join("\n") || "There are none yet.";
}

function formatFleetRow({ agent, operation, isCommander }: FleetRow): string {
  return `- ${agent}: ${isCommander ? "you" : (operation ?? "a floater, free for more work")}`;
}

export interface LeadContext {
  /** One prompt line for each agent to which the lead may assign tasks. */
  members: string[];
  parallel: number;
  guidance: string;
}

export function createFleetLeadContext(rows: FleetRow[], parallel: number): LeadContext {
  return { members: rows.map(formatFleetRow), parallel, guidance: "" };
}

export function buildLeadPrompt(children: Task[], { members, parallel, guidance }: LeadContext): string {
  return joinParagraphs(
    "## You lead this work",
    "Split what is not covered yet into child tasks with the `create_task` tool, and queue those in the backlog with `assign_task`. Keep their files apart where you can. Each is merged into your branch once it is verified.",
    "Then end your turn. Never wait or poll: you are woken when one needs a decision, and when the last has closed. Then look over the whole, and deliver.",
    members.length > 0 && `### Who works\n\n${members.join("\n")}`,
    Number.isFinite(parallel) && `At most ${parallel} work at once, and the rest queue.`,
    guidance,
    `### Child tasks\n\n${formatChildTasks(children)}`,
  );
}

export function formatSuccessConditions({ criteria }: Task): string {
  return criteria.map(({ text }, index) => `${index + 1}. ${text}`).join("\n");
}

export function buildMemberPrompt(parent: Task, mission: Task | null): string {
  return joinParagraphs(
    `## This is part of ${parent.id}: ${parent.title}`,
    "Do your own task alone; others do the rest. The whole, for context:",
    parent.prompt.slice(0, MAX_DOSSIER_LENGTH).replace(/^/gm, "> "),
    mission &&
      mission.criteria.length > 0 &&
      `The mission's success conditions, for \`add_evidence\`:\n\n${formatSuccessConditions(mission)}`,
  );
}

export function buildChildDecisionPrompt(child: Task): string {
  const hint =
    getBoardColumn(child) === "review"
      ? "It was not merged. Send it back with `return_task`, cancel it, or leave it to the person, who alone can accept it."
      : "It failed. Cancel it and create another, or leave it to the person, who can retry it.";
  return joinParagraphs(`${child.id} needs a decision.`, formatChildTask(child), hint);
}

export function buildChildrenClosedPrompt(children: Task[]): string {
  return joinParagraphs("The last of your child tasks has closed.", formatChildTasks(children));
}

export function buildUnassignedTasksPrompt(ids: string[]): string {
  return `Nothing is running, and ${ids.join(", ")} ${ids.length === 1 ? "is" : "are"} still in the backlog.`;
}
