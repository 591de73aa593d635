import { GitMerge } from "lucide-react";
import { type ComponentProps, type ReactNode, useState } from "react";
import type { Card } from "../../../contract/views/tasks.ts";
import { isTaskBranch } from "../../../core/task/task-branch.ts";
import { AnswerButton } from "../asks/answer-button.tsx";
import { useSquashPreference } from "./merge-commands.ts";

interface Props extends Omit<ComponentProps<typeof AnswerButton>, "onAnswer" | "children"> {
  card: Card;
  onAnswer(): Promise<unknown>;
  children?: ReactNode;
}

/** Rendered only if `card` has unmerged changes. Stays pending until the merge and its checks finish. */
export function AcceptAndMergeButton({ card, onAnswer, children, ...buttonProps }: Props) {
  const [isPending, setPending] = useState(false);
  const shouldSquash = useSquashPreference(card);
  // Accepting an operation already merges it into its parent's branch.
  if (card.merged !== false || (card.parent && isTaskBranch(card.base))) return null;
  async function handleAnswer() {
    setPending(true);
    await onAnswer().finally(() => setPending(false));
  }
  return (
    <AnswerButton {...buttonProps} icon={GitMerge} isPending={isPending} onAnswer={handleAnswer}>
      Accept and {shouldSquash ? "squash" : "merge"} {children}
    </AnswerButton>
  );
}
