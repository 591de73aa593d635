/** Converts a composer draft to operation inputs. */
import { formatCriterion } from "../../../core/task/criteria.ts";
import { deriveTitle, toSlug } from "../../../core/task/title.ts";
import type { ComposerDraft } from "./composer-draft.ts";

/** Sends only the requested properties; the server applies defaults for the others. */
export function buildTaskInput({ requestedProperties, values, title, prompt, criteria }: ComposerDraft) {
  return {
    ...requestedProperties,
    project: values.project,
    // Sends the displayed default explicitly, because the server does not apply it to a schedule or a comparison.
    permission: values.permission,
    agent: values.agent ?? undefined,
    title: title.trim() || undefined,
    prompt,
    criteria: criteria.map(formatCriterion),
  };
}

/** Returns the task input without the fields that apply only to a single task. */
export function buildTemplateInput(draft: ComposerDraft) {
  const { newBranch, due, estimate, draft: isDraft, needs, after, ...template } = buildTaskInput(draft);
  return template;
}

export function resolveScheduleName({ brief, title, text }: ComposerDraft): string {
  return brief.scheduleName.trim() || toSlug(title || deriveTitle(text));
}
