/** Notices for a mission's conflicts, lint findings, open asks and pending review. */

import { CircleAlert, CircleDot, TriangleAlert } from "lucide-react";
import { Link } from "wouter";
import type { MissionView } from "../../../../contract/views/missions.ts";
import { useLiveApi } from "../../../api/queries.ts";
import { sendCommand } from "../../../api/send-command.ts";
import { useTaskHref } from "../../../navigation/task-route.ts";
import { AskCard } from "../../../task/asks/ask-card.tsx";
import { TaskAskCards } from "../../../task/asks/task-ask-cards.tsx";
import { Button } from "../../../ui/controls/button.tsx";
import { CodeBlock } from "../../../ui/text/code-block.tsx";
import { MessageText } from "../../../ui/text/message-text.tsx";

function LogConflictNotice({ mission: { name, logConflicts } }: { mission: MissionView }) {
  return (
    <section aria-label="Conflict" className="grid grid-cols-1 gap-2 rounded-lg bg-amber/10 p-3">
      <p className="flex gap-1.5 font-medium">
        <CircleAlert className="mt-0.75 text-needs" />
        The log and the dossier were both changed. Neither was overwritten.
      </p>
      <div className="grid @xl:grid-cols-2 grid-cols-1 gap-3">
        {(["log", "dossier"] as const).map((keep) => (
          <div key={keep} className="grid grid-cols-1 content-between gap-2">
            <CodeBlock>
              {logConflicts.map((conflict) => `${conflict.field}: ${conflict[keep]}`).join("\n")}
            </CodeBlock>
            <Button
              className="justify-self-start"
              onPress={() => sendCommand("mission.resolve", { name, keep })}
            >
              Keep the {keep}
            </Button>
          </div>
        ))}
      </div>
    </section>
  );
}

export function MissionNotices({ mission }: { mission: MissionView }) {
  const getTaskHref = useTaskHref();
  const findings = mission.lint.filter(({ rule }) => rule !== "log-conflict");
  return (
    <>
      {mission.logConflicts.length > 0 && <LogConflictNotice mission={mission} />}
      {mission.asks.map((ask) => (
        <AskCard key={ask.id} ask={ask} className="card p-3" />
      ))}
      {mission.status === "review" && (
        <p className="card flex items-center gap-1.5 px-3 py-2">
          <CircleDot className="text-review" />
          <span className="flex-1">The mission is ready for your review.</span>
          <Link href={getTaskHref(mission.id, "changes")} className="link">
            Review its changes
          </Link>
        </p>
      )}
      {findings.length > 0 && (
        <ul aria-label="Lint" className="grid grid-cols-1 gap-1 rounded-lg bg-well px-3 py-2 text-soft">
          {findings.map(({ rule, text }) => (
            <li key={rule} className="flex gap-1.5">
              <TriangleAlert className="mt-0.75" />
              <MessageText text={text} />
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

/** Shows the open asks of the mission's operations, so that the user can answer them on the mission page. */
export function OperationAsks({ mission: { id, progress } }: { mission: MissionView }) {
  const getTaskHref = useTaskHref();
  const hasOpenAsks = Boolean(progress.statuses.waiting || progress.statuses.review);
  const operations = useLiveApi("task.children", { id }, hasOpenAsks).data?.items ?? [];
  if (!hasOpenAsks) return null;
  return operations
    .filter(({ asks }) => asks.length > 0)
    .map((operation) => (
      <section
        key={operation.id}
        aria-label={`${operation.id} needs you`}
        className="card grid grid-cols-1 gap-2 p-3"
      >
        <p className="flex items-center gap-3">
          <Link
            href={getTaskHref(operation.id)}
            className="min-w-0 flex-1 truncate font-medium hover:underline"
          >
            <span className="font-normal text-faint">{operation.id}</span> {operation.title}
          </Link>
          {operation.status === "review" && (
            <Link href={getTaskHref(operation.id, "changes")} className="link shrink-0">
              Review its changes
            </Link>
          )}
        </p>
        <TaskAskCards id={operation.id} />
      </section>
    ));
}
