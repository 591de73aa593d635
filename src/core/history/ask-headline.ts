import type { Ask } from "../task/task-schemas.ts";
import type { AskKind } from "../task/vocabulary.ts";

const ASK_KIND_LABELS: Record<AskKind, string> = {
  question: "has a question",
  permission: "asks permission",
  plan: "has a plan to approve",
  failure: "failed",
  budget: "reached a budget",
  review: "is ready for review",
};

/** Formats the notification title for an ask. */
export function formatAskHeadline({ task, kind }: Pick<Ask, "task" | "kind">, title: string): string {
  return `${task} ${ASK_KIND_LABELS[kind]}: ${title}`;
}

/** Returns the task panel tab on which the user answers the ask. */
export function getAskTab({ kind }: Pick<Ask, "kind">): "chat" | "changes" {
  return kind === "review" ? "changes" : "chat";
}
