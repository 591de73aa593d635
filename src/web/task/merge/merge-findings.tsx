/** Problems that affect a task's merge, each with the actions that resolve it. */
import {
  Bot,
  CircleX,
  GitCommitHorizontal,
  GitMergeConflict,
  Layers,
  type LucideIcon,
  OctagonAlert,
} from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { MergeFailure, MergeStatus } from "../../../contract/views/merge.ts";
import type { Card } from "../../../contract/views/tasks.ts";
import { USER_ASSIGNEE } from "../../../core/task/vocabulary.ts";
import { pluralize } from "../../../core/text/pluralize.ts";
import { formatTruncatedList } from "../../../core/text/truncate.ts";
import { useTaskHref } from "../../navigation/task-route.ts";
import { Button } from "../../ui/controls/button.tsx";
import { CodeBlock } from "../../ui/text/code-block.tsx";
import { MessageText } from "../../ui/text/message-text.tsx";
import { commitChanges, forceMerge, requestAgentResolution, updateFromBase } from "./merge-commands.ts";

interface Props {
  card: Card;
  status: MergeStatus;
  /** Display name of the base branch. */
  base: string;
}

function FindingRow({
  icon: Icon,
  isError,
  children,
}: {
  icon: LucideIcon;
  isError?: boolean;
  children: ReactNode;
}) {
  return (
    <li className="flex gap-2">
      <Icon className={`mt-0.75 ${isError ? "text-bad" : "text-faint"}`} />
      <div className="grid min-w-0 flex-1 grid-cols-1 gap-1.5">{children}</div>
    </li>
  );
}

function FindingActions({ children }: { children: ReactNode }) {
  return <div className="flex flex-wrap gap-1.5 empty:hidden">{children}</div>;
}

function formatFileList(files: string[]): string {
  return formatTruncatedList(files.map((file) => `\`${file}\``));
}

function AgentResolveButton({ card, children }: { card: Card; children: string }) {
  if (card.agent === USER_ASSIGNEE) return null;
  return (
    <Button size="small" icon={Bot} onPress={() => requestAgentResolution(card)}>
      {children}
    </Button>
  );
}

export function ConflictFinding({ card, status: { conflicts, unresolved }, base }: Props) {
  if (conflicts.length + unresolved.length === 0) return null;
  const text =
    unresolved.length > 0
      ? `Conflict markers are left in ${formatFileList(unresolved)}.`
      : `It conflicts with ${base} in ${formatFileList(conflicts)}.`;
  return (
    <FindingRow icon={GitMergeConflict} isError>
      <MessageText text={text} />
      <FindingActions>
        <AgentResolveButton card={card}>Have the agent resolve it</AgentResolveButton>
        {unresolved.length === 0 && (
          <Button size="small" onPress={() => updateFromBase(card, base, true)}>
            Resolve it myself
          </Button>
        )}
      </FindingActions>
    </FindingRow>
  );
}

export function MergeBlockerFinding({ card, status: { obstacle: blocker } }: Omit<Props, "base">) {
  if (!blocker || card.status === "cancelled") return null;
  return (
    <FindingRow icon={OctagonAlert} isError>
      <MessageText text={blocker} />
    </FindingRow>
  );
}

function FailedMergeFinding({
  card,
  base,
  mergeFailure,
}: Omit<Props, "status"> & { mergeFailure: MergeFailure }) {
  return (
    <FindingRow icon={CircleX} isError>
      <MessageText text={mergeFailure.text} />
      {mergeFailure.results
        .filter(({ passed }) => !passed)
        .map(({ command, output }) => (
          <CodeBlock key={command}>
            {mergeFailure.kind === "hook" ? output : `$ ${command}\n${output}`}
          </CodeBlock>
        ))}
      <FindingActions>
        <AgentResolveButton card={card}>Have the agent mend it</AgentResolveButton>
        <Button size="small" onPress={() => forceMerge(card, base, mergeFailure.kind)}>
          Merge anyway
        </Button>
      </FindingActions>
    </FindingRow>
  );
}

function TaskLink({ id, title }: { id: string; title: string }) {
  const href = useTaskHref();
  return (
    <Link href={href(id)} className="link wrap-anywhere">
      {id} {title}
    </Link>
  );
}

export function MergeFindings({ card, status, base }: Props) {
  const {
    setback: mergeFailure,
    uncommitted,
    carries: includedTasks,
    clashes: conflictingTasks,
    untried: uncheckedTaskCount,
  } = status;
  return (
    <ul aria-label="Before it is merged" className="grid grid-cols-1 gap-2 empty:hidden">
      <ConflictFinding card={card} status={status} base={base} />
      {mergeFailure && <FailedMergeFinding card={card} base={base} mergeFailure={mergeFailure} />}
      <MergeBlockerFinding card={card} status={status} />
      {uncommitted.length > 0 && (
        <FindingRow icon={GitCommitHorizontal}>
          <p>Its worktree has {pluralize(uncommitted.length, "uncommitted file")}, which a merge includes.</p>
          <FindingActions>
            <Button size="small" onPress={() => commitChanges(card, uncommitted)}>
              Commit
            </Button>
          </FindingActions>
        </FindingRow>
      )}
      {includedTasks.map((task) => (
        <FindingRow key={task.id} icon={Layers}>
          <p>
            It would bring along the unmerged work of <TaskLink {...task} />.
          </p>
        </FindingRow>
      ))}
      {conflictingTasks.map((task) => (
        <FindingRow key={task.id} icon={GitMergeConflict}>
          <p>
            It would conflict with <TaskLink {...task} />{" "}
            <MessageText text={`in ${formatFileList(task.files)}.`} />
          </p>
        </FindingRow>
      ))}
      {uncheckedTaskCount > 0 && (
        <FindingRow icon={GitMergeConflict}>
          <p>
            It was not tried against {pluralize(uncheckedTaskCount, "more open task")} with the same files.
          </p>
        </FindingRow>
      )}
    </ul>
  );
}
