import { Users } from "lucide-react";
import type { OperationOutput } from "../../../contract/index.ts";
import type { TaskView } from "../../../contract/views/tasks.ts";
import { describeAdvice } from "../../../core/history/describe-event.ts";
import { ADVISOR_VIEWPOINTS } from "../../../core/prompts/viewpoints.ts";
import { useTaskApi } from "../../api/queries.ts";
import { QueryBoundary } from "../../api/query-boundary.tsx";
import { useCommandSender } from "../../api/send-command.ts";
import { capitalizeText } from "../../task/labels.ts";
import { Badge } from "../../ui/badge.tsx";
import { Button, Spinner } from "../../ui/controls/button.tsx";
import { EmptyState } from "../../ui/layout/empty-state.tsx";
import { ScrollableTabPanel } from "../../ui/layout/scrollable-tab-panel.tsx";
import { TitledSection } from "../../ui/layout/titled-section.tsx";
import { Markdown } from "../../ui/text/markdown.tsx";
import { ErrorMessage } from "../../ui/text/message-text.tsx";

type AdviceOutput = OperationOutput<"task.advice">;

const VOTE_TONES = { accept: "good", return: "bad", split: "neutral" } as const;
const ROUND_LABELS = ["At first, each on its own", "After hearing each other"];
const EXPECTED_STATEMENT_COUNT = ROUND_LABELS.length * Object.keys(ADVISOR_VIEWPOINTS).length;

/** Shows the advisors' combined verdict as a badge, or nothing if there is no verdict. */
export function AdviceVerdictBadge({ task: { advice } }: { task: TaskView }) {
  if (!advice?.verdict) return null;
  return (
    <Badge tone={VOTE_TONES[advice.verdict]} title={describeAdvice(advice)}>
      {capitalizeText(advice.verdict)}
    </Badge>
  );
}

function RequestAdviceButton({ task, label }: { task: TaskView; label: string }) {
  const { send, pending, error } = useCommandSender();
  if (task.status !== "review") return null;
  return (
    <div className="grid justify-items-center gap-2">
      <Button icon={Users} isPending={pending !== null} onPress={() => send("task.advise", { id: task.id })}>
        {label}
      </Button>
      <ErrorMessage text={error} />
    </div>
  );
}

function AdvisorStatement({
  statement: { viewpoint, agent, vote, text },
}: {
  statement: AdviceOutput["statements"][number];
}) {
  return (
    <li className="card grid grid-cols-1 gap-1.5 px-3.5 py-2.5">
      <p className="flex items-center gap-2">
        <span className="font-medium">{capitalizeText(viewpoint)}</span>
        <span className="flex-1 truncate text-faint text-xs">{agent}</span>
        {vote && <Badge tone={VOTE_TONES[vote]}>Would {vote}</Badge>}
      </p>
      <Markdown text={text} />
    </li>
  );
}

function AdviceDetails({
  task,
  adviceOutput: { advice, statements, error },
}: {
  task: TaskView;
  adviceOutput: AdviceOutput;
}) {
  if (!advice) {
    return (
      <EmptyState
        icon={Users}
        title="Get a second opinion"
        text="Three read-only advisors with different viewpoints read the work and answer each other once. That takes six model calls. They never move the card."
      >
        <RequestAdviceButton task={task} label="Ask the advisors" />
      </EmptyState>
    );
  }
  return (
    <>
      <div className="flex flex-wrap items-center justify-between gap-2">
        <div role="status">
          <p className="flex items-center gap-2 font-semibold text-base">
            {advice.state === "convening" && <Spinner />}
            {describeAdvice(advice)}
          </p>
          <p className="text-faint text-xs">
            {advice.state === "convening" &&
              `${statements.length} of ${EXPECTED_STATEMENT_COUNT} statements are in. `}
            {advice.commit === task.commit
              ? "The verdict is still yours."
              : "They read an earlier version of the work."}
          </p>
        </div>
        {advice.state !== "convening" && <RequestAdviceButton task={task} label="Ask again" />}
      </div>
      <ErrorMessage text={error} />
      {[...Map.groupBy(statements, ({ round }) => round)].reverse().map(([round, roundStatements]) => (
        <TitledSection key={round} title={ROUND_LABELS[round - 1] ?? `Round ${round}`}>
          <ul className="grid grid-cols-1 gap-2">
            {roundStatements
              .sort((left, right) => left.viewpoint.localeCompare(right.viewpoint))
              .map((statement) => (
                <AdvisorStatement key={statement.viewpoint} statement={statement} />
              ))}
          </ul>
        </TitledSection>
      ))}
    </>
  );
}

export function AdvisorsTab({ task }: { task: TaskView }) {
  const adviceOutput = useTaskApi("task.advice", { id: task.id });
  return (
    <ScrollableTabPanel label="Advisors">
      <QueryBoundary query={adviceOutput}>
        {(adviceOutput) => <AdviceDetails task={task} adviceOutput={adviceOutput} />}
      </QueryBoundary>
    </ScrollableTabPanel>
  );
}
