import { DomainError } from "../errors/domain-error.ts";
import { listCriterionChecks } from "../task/criteria.ts";
import type { NewTaskEvent } from "../task/events.ts";
import { findMissionName, isArchived, isMission, isPlanning, type Task } from "../task/task.ts";
import { getChangedFields, type TaskFields } from "../task/task-fields.ts";
import type { Ask, Attachment } from "../task/task-schemas.ts";
import {
  isInProgressStatus,
  isMorePermissive,
  isOpenStatus,
  TASK_LIMITS,
  USER_ASSIGNEE,
} from "../task/vocabulary.ts";
import type { CommandDecision, DecisionContext, TaskChanges, TaskCommandOfType } from "./commands.ts";
import { validateReferences, withCanonicalNames } from "./references.ts";
import {
  chainDecisions,
  changeStatus,
  createRefusedError,
  createStatusError,
  endRun,
  withdrawAllAsks,
} from "./steps.ts";
import { moveTask, resumeIfUnblocked, stopTask } from "./task-control.ts";

const OVERWRITE_NOTICE =
  "A save from an old copy of the file changed words of the brief that had changed since. The save won; the other wording is in the history.";
const FILE_CANCEL_REASON = "Cancelled in its file";

/** Returns the fields that cannot change because the task's run or workspace depends on them. */
export function listImmutableFields(task: Task): (keyof TaskFields)[] {
  if (task.run) return ["project", "base", "newBranch", "agent", "environment"];
  return task.workspace ? ["project", "base", "newBranch"] : [];
}

/** A planning run is read-only and a work run is not, so a change of `mode` ends the current run. */
function applyModeChange(task: Task, context: DecisionContext): CommandDecision {
  const stalePlans = isPlanning(task) ? [] : task.asks.filter((ask) => ask.kind === "plan");
  const hasPurposeMismatch =
    task.run && task.run.purpose !== "verify" && (task.run.purpose === "plan") !== isPlanning(task);
  const text = "Plan mode is off. Carry out the task now.";
  return chainDecisions(
    task,
    () => stalePlans.map((ask) => ({ type: "withdrawn", ask: ask.id })),
    () => (!isPlanning(task) && task.session ? [{ type: "noted", text, wakes: false }] : []),
    (current) => (hasPurposeMismatch ? endRun(current, "interrupted") : []),
    (current) =>
      hasPurposeMismatch && current.status === "active" ? changeStatus(current, "queued", "interrupted") : [],
    (current) => resumeIfUnblocked(current, "answered", context),
  );
}

export function editTask(
  task: Task,
  requestedChanges: TaskChanges,
  context: DecisionContext,
): CommandDecision {
  const changes = getChangedFields(task, withCanonicalNames(requestedChanges, context));
  if (Object.keys(changes).length === 0) return [];
  const immutableField = listImmutableFields(task).find((field) => field in changes);
  if (immutableField === "agent" || immutableField === "environment") {
    return createRefusedError(
      `The ${immutableField} of ${task.id} cannot change during a run. Stop it first.`,
    );
  }
  if (immutableField)
    return createRefusedError(
      `${task.id} has been started, so its project and branch are fixed. Make a new task.`,
    );
  if (changes.newBranch === false && isInProgressStatus(task.status)) {
    return createStatusError(task, "Stop it before you take away its new branch.");
  }
  if (changes.agent === USER_ASSIGNEE && (task.status === "queued" || task.status === "waiting")) {
    return createStatusError(task, "Stop it before you take it on yourself.");
  }
  return (
    validateReferences(task.id, changes, task.needs, context) ??
    chainDecisions(
      task,
      () => [{ type: "edited", changes }],
      (current) => (changes.mode ? applyModeChange(current, context) : []),
    )
  );
}

export function addAttachment(task: Task, attachment: Attachment): CommandDecision {
  const attachments = [...task.attachments, attachment];
  if (attachments.length > TASK_LIMITS.attachments) {
    return new DomainError(
      "too_large",
      `A task takes ${TASK_LIMITS.attachments} attachments at most. Put more in the project.`,
    );
  }
  const pdfs = attachments.filter((file) => file.pages !== null);
  const bytes = pdfs.reduce((sum, file) => sum + file.bytes, 0);
  const pages = pdfs.reduce((sum, file) => sum + (file.pages ?? 0), 0);
  if (bytes > TASK_LIMITS.pdfBytes || pages > TASK_LIMITS.pdfPages) {
    const total = bytes > TASK_LIMITS.pdfBytes ? `${(bytes / 1e6).toFixed(1)} MB` : `${pages} pages`;
    return new DomainError(
      "too_large",
      `With ${attachment.name} the task's PDFs come to ${total}; the limit is 32 MB and ${TASK_LIMITS.pdfPages} pages in all. Attach only the pages that matter.`,
    );
  }
  return [{ type: "attached", attachment }];
}

export function removeAttachment(task: Task, name: string): CommandDecision {
  const isAttached = task.attachments.some((attachment) => attachment.name === name);
  return isAttached
    ? [{ type: "detached", name }]
    : new DomainError("not_found", `${task.id} has no attachment named ${name}.`);
}

function isRemovable({ status }: Task): boolean {
  return status === "backlog" || !isOpenStatus(status);
}

/** Returns the path of the task file after archiving or unarchiving. A mission's directory moves with its dossier. */
function resolveArchivePath(
  task: Task,
  archived: boolean,
  context: Pick<DecisionContext, "openChildren" | "findTask">,
): string | DomainError {
  const name = findMissionName(task);
  if (name && !isMission(task)) {
    return archived
      ? `archive/tasks/${task.file.slice(task.file.lastIndexOf("/") + 1)}`
      : new DomainError("refused", `${task.id} was archived with the mission ${name}. Unarchive that.`);
  }
  if (!archived) return task.file.slice("archive/".length);
  const activeChildId =
    name && context.openChildren.find((child) => context.findTask(child)?.status !== "backlog");
  return activeChildId
    ? new DomainError(
        "refused",
        `${activeChildId}, an operation of ${name}, is under way. Stop or close it first.`,
      )
    : `archive/${task.file}`;
}

export function setTaskArchived(task: Task, archived: boolean, context: DecisionContext): CommandDecision {
  if (archived === isArchived(task))
    return createRefusedError(`${task.id} is ${archived ? "already" : "not"} archived.`);
  if (archived && !isRemovable(task)) {
    return createStatusError(task, "Only backlog, done and cancelled tasks can be archived.");
  }
  const file = resolveArchivePath(task, archived, context);
  return file instanceof DomainError ? file : [...withdrawAllAsks(task), { type: "filed", file }];
}

export function validateDeletion(task: Task, context: DecisionContext): DomainError | null {
  if (!isRemovable(task)) {
    return createStatusError(
      task,
      "Only backlog, done and cancelled tasks can be deleted. Stop or cancel it first.",
    );
  }
  const [child] = context.openChildren;
  return child
    ? createRefusedError(`${task.id} has an open child, ${child}. Close or delete that first.`)
    : null;
}

type GuardedChanges = NonNullable<Ask["edit"]>;

/**
 * Returns the changes that need the user's confirmation. An agent without a sandbox can also write the task file, so a
 * file edit may not come from the user.
 */
function pickGuardedChanges(
  task: Task,
  { permission, status, review, mode, criteria }: Partial<TaskFields>,
): GuardedChanges {
  const hasUnsandboxedRun = task.run !== null && task.run.confined !== true;
  return {
    ...(permission && isMorePermissive(permission, task.permission) && { permission }),
    ...(hasUnsandboxedRun && status && !isOpenStatus(status) && { status }),
    ...(hasUnsandboxedRun && review === "none" && { review }),
    ...(hasUnsandboxedRun && mode === "act" && { mode }),
    // The server runs checks itself, and the policy trusts check commands at the Balanced level.
    ...(hasUnsandboxedRun &&
      criteria &&
      listCriterionChecks(criteria).join() !== listCriterionChecks(task.criteria).join() && { criteria }),
  };
}

function requestConfirmation(task: Task, guardedChanges: GuardedChanges): NewTaskEvent[] {
  const { criteria, ...fields } = guardedChanges;
  const checks = criteria ? [["checks", listCriterionChecks(criteria).join("; ") || "none"]] : [];
  const lines = [...Object.entries(fields), ...checks].map(([field, value]) => `${field}: ${value}`);
  const text = `Its file was edited to say "${lines.join('" and "')}". Was that you?`;
  if (lines.length === 0 || task.asks.some((ask) => ask.text === text)) return [];
  const detail = "An edit that widens access, or closes a task under its agent, waits for you to confirm it.";
  return [{ type: "asked", ask: { kind: "permission", text, detail, edit: guardedChanges } }];
}

export function applyConfirmedEdit(
  task: Task,
  { status, ...changes }: GuardedChanges,
  context: DecisionContext,
): CommandDecision {
  const shouldChangeStatus = status && status !== task.status;
  return chainDecisions(
    task,
    (current) => editTask(current, changes, context),
    (current) => (shouldChangeStatus && status === "done" && current.run ? stopTask(current) : []),
    (current) => (shouldChangeStatus ? applyFileStatus(current, status, context) : []),
  );
}

function applyFileStatus(task: Task, to: TaskFields["status"], context: DecisionContext): CommandDecision {
  if (isArchived(task) && isInProgressStatus(to))
    return createRefusedError(`${task.id} is archived. Move its file back to tasks/ first.`);
  return moveTask(task, { to, note: to === "cancelled" ? FILE_CANCEL_REASON : undefined }, context);
}

/** Applies each changed field as a separate edit, so that a rejected field does not block the other fields. */
export function applyFileEdit(
  task: Task,
  command: TaskCommandOfType<"hand-edit">,
  context: DecisionContext,
): CommandDecision {
  const changed = getChangedFields(task, command.changes);
  const guardedChanges = pickGuardedChanges(task, changed);
  const { status, ...fields } = Object.fromEntries(
    Object.entries(changed).filter(([field]) => !(field in guardedChanges)),
  ) as Partial<TaskFields>;
  const toEvents = (decision: CommandDecision): NewTaskEvent[] =>
    decision instanceof DomainError ? [{ type: "edit-refused", reason: decision.message }] : decision;
  return chainDecisions(
    task,
    () => (command.file === task.file ? [] : [{ type: "filed", file: command.file }]),
    (current) => (isArchived(current) && isInProgressStatus(current.status) ? stopTask(current) : []),
    ...Object.entries(fields).map(
      ([field, value]) =>
        (current: Task) =>
          toEvents(editTask(current, { [field]: value }, context)),
    ),
    (current) =>
      status && status !== current.status ? toEvents(applyFileStatus(current, status, context)) : [],
    (current) => requestConfirmation(current, guardedChanges),
    () => (command.overwrote ? [{ type: "notice", text: OVERWRITE_NOTICE }] : []),
  );
}
