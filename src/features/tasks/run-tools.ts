/** Implements the agent's board tools. Each tool returns the agent's next instruction without waiting for the user. */
import type { ParsedOperationInput } from "../../contract/index.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import { resolveProject } from "../../engine/projects/projects.ts";
import { decidePermission } from "../../engine/runs/permissions.ts";
import type { RunDriver } from "../../engine/runs/run-driver.ts";

export function askUser(driver: RunDriver, { question, options }: ParsedOperationInput<"run.ask">): string {
  const scope = driver.beginToolCall();
  // Skip duplicates: a worker retries a call that a server restart interrupted.
  const isAlreadyAsked = scope.getTask().asks.some(({ text }) => text === scope.masker.maskText(question));
  if (!isAlreadyAsked)
    scope.raiseAsk({ kind: "question", text: question, ...(options?.length && { options }) });
  return "The person has been asked. End your turn now; the answer arrives as your next prompt.";
}

export function reportProgress(
  driver: RunDriver,
  { text, title }: ParsedOperationInput<"run.progress">,
): string {
  const scope = driver.beginToolCall();
  scope.applyAsAgent({ type: "progress", text, title });
  scope.recorder.setActivity(text);
  return "Noted. Go on.";
}

export function submitSummary(driver: RunDriver, { summary }: ParsedOperationInput<"run.deliver">): string {
  driver.beginToolCall().applyAsAgent({ type: "summarise", summary });
  if (driver.turn) driver.turn.hasSummary = true;
  return "Received. End your turn now; it then goes to the person.";
}

export async function pushRunBranch(driver: RunDriver): Promise<string> {
  const scope = driver.beginToolCall();
  const task = scope.getTask();
  if (!task.newBranch || !task.workspace)
    throw new DomainError("refused", "Only a task's own branch can be pushed, and this task has none.");
  const { repository } = resolveProject(scope.deps.store, task.project);
  const remote = await repository.findDefaultRemote();
  if (!remote) throw new DomainError("refused", "The project has no remote to push to.");
  const { branch } = task.workspace;
  const decision = decidePermission(scope, { kind: "push", branch, remote });
  if (decision.allowed === false) throw new DomainError("forbidden", decision.reason);
  if (decision.allowed === null)
    return "The person has been asked. End your turn now; if they allow it, call this tool again.";
  await driver.conversation?.saveCheckpoint();
  await repository.push(remote, branch);
  scope.logEvent({ type: "notice", text: `Pushed ${branch} to ${remote}.` });
  return `Pushed ${branch} to ${remote}.`;
}
