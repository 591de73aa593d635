import { SANDBOX_PROMPT } from "../../core/agents/sandbox-restrictions.ts";
import type { PromptContext } from "../../core/prompts/prompts.ts";
import type { PromptSection } from "../hooks/hooks.ts";
import type { RunScope } from "./run-scope.ts";

/**
 * Builds the context that a new session receives in addition to the brief. Logs the included learnings and notes as a
 * `given` event.
 */
export async function buildPromptContext(scope: RunScope, hasTools: boolean): Promise<PromptContext> {
  const { store, hooks } = scope.deps;
  const task = scope.getTask();
  const sections: PromptSection[] = [];
  for (const buildSections of hooks.list("buildPromptSections"))
    sections.push(...(await buildSections(task)));
  const givenParts = sections.flatMap(({ given }) => given ?? []);
  if (givenParts.length > 0)
    scope.logEvent({
      type: "given",
      learnings: givenParts.flatMap(({ learnings = [] }) => learnings),
      notes: givenParts.flatMap(({ notes = [] }) => notes),
    });
  const listTexts = (kind: PromptSection["kind"]) =>
    sections.flatMap((section) => (section.kind === kind ? section.text : []));
  const isSandboxed = task.run?.confined && !task.workspace?.checkout;
  return {
    instructions: store.agents.get(scope.run.agent)?.body ?? "",
    projectContext: store.projects.get(task.project)?.body ?? "",
    sections: [...listTexts("role"), ...(isSandboxed ? [SANDBOX_PROMPT] : []), ...listTexts("reference")],
    hasTools,
  };
}
