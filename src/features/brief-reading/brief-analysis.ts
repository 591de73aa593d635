/** Reports how a brief would be interpreted, without starting a task. */

import type { AgentRegistry } from "../../agents/registry.ts";
import type { OperationOutput, ParsedOperationInput } from "../../contract/index.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import { validateReferences } from "../../core/lifecycle/references.ts";
import { analyseBrief, buildBriefReadbackPrompt } from "../../core/prompts/brief-analysis.ts";
import { formatBrief } from "../../core/prompts/prompts.ts";
import { USER_ASSIGNEE } from "../../core/task/vocabulary.ts";
import { resolveProject } from "../../engine/projects/projects.ts";
import { collectKnownNames, resolveDefaultAgent } from "../../engine/tasks/decision-context.ts";
import { buildTaskFields } from "../../engine/tasks/task-input.ts";
import type { Store } from "../../storage/store.ts";
import type { AuxiliaryRuns } from "../auxiliary-runs/auxiliary-runs.ts";

export interface BriefReadingDependencies {
  store: Store;
  agents: AgentRegistry;
  auxiliaryRuns: Pick<AuxiliaryRuns, "promptAgent">;
}

export async function analyzeBrief(
  deps: BriefReadingDependencies,
  { ask, ...input }: ParsedOperationInput<"brief.read">,
  signal: AbortSignal,
): Promise<OperationOutput<"brief.read">> {
  const { store } = deps;
  const { settings } = store.config;
  const fields = buildTaskFields(deps, input, "api");
  const referenceError = validateReferences("", fields, [], collectKnownNames(deps));
  if (referenceError) throw referenceError;
  const project = fields.project ? resolveProject(store, fields.project) : null;
  const agent =
    store.teams.get(fields.team)?.lead ?? fields.agent ?? resolveDefaultAgent(deps, fields.project);
  const analysis = analyseBrief({
    ...fields,
    agent,
    ceiling: store.agents.get(agent)?.access ?? "full",
    base: fields.base ?? project?.base ?? (await project?.repository.getCurrentBranch()) ?? null,
    auditor: fields.auditor ?? project?.auditor ?? null,
    maxCost: fields.maxCost ?? settings["budget.taskCost"],
    maxTokens: fields.maxTokens ?? settings["budget.taskTokens"],
    turns: settings["limits.turns"],
    projectCheck: project?.check ?? null,
    cadence: null,
  });
  if (!ask) return { ...analysis, reply: null };
  if (!agent || agent === USER_ASSIGNEE)
    throw new DomainError("invalid", "There is no agent to ask. Choose one first.");
  const prompt = buildBriefReadbackPrompt(formatBrief(fields));
  const { text, usage } = await deps.auxiliaryRuns.promptAgent({
    agent,
    project: fields.project,
    prompt,
    signal,
  });
  return { ...analysis, reply: { agent, text, usage } };
}
