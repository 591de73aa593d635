import { Lightbulb, Repeat } from "lucide-react";
import type { TaskView } from "../../../contract/views/tasks.ts";
import { isOpenStatus } from "../../../core/task/vocabulary.ts";
import { useTaskApi } from "../../api/queries.ts";
import { QueryBoundary } from "../../api/query-boundary.tsx";
import { LearningRow } from "../../shared/learnings/learning-row.tsx";
import { LearningSuggestions } from "../../shared/learnings/learning-suggestions.tsx";
import { hasScoreTrend, ScorePlot } from "../../shared/learnings/score-plot.tsx";
import { repeatTask } from "../../task/actions/task-commands.ts";
import { Button } from "../../ui/controls/button.tsx";
import { EmptyState } from "../../ui/layout/empty-state.tsx";
import { PageSection } from "../../ui/layout/page-section.tsx";
import { MessageText } from "../../ui/text/message-text.tsx";
import { LearningEvidence } from "./learning-evidence.tsx";

function PromptLearningsSection({
  title,
  learnings,
}: {
  title: string;
  learnings: { name: string; text: string }[];
}) {
  if (learnings.length === 0) return null;
  return (
    <PageSection title={title}>
      {learnings.map(({ name, text }) => (
        <p key={name} className="px-4 py-2.5">
          <MessageText text={text} />
        </p>
      ))}
    </PageSection>
  );
}

/**
 * Task panel tab that shows the learnings created from `task`, their evidence, and the learnings included in its
 * prompt.
 */
export function TaskLearningsTab({ task }: { task: TaskView }) {
  const query = useTaskApi("task.learnings", { id: task.id });
  const repeatButton = !isOpenStatus(task.status) && !task.isMission && (
    <Button icon={Repeat} onPress={() => repeatTask(task)}>
      Repeat
    </Button>
  );
  return (
    <QueryBoundary query={query}>
      {({ given, next, learned, reviews, runs }) => {
        const upcomingLearnings = task.branch === null && isOpenStatus(task.status) ? next : [];
        if (given.length + upcomingLearnings.length + learned.length === 0 && !hasScoreTrend(runs))
          return (
            <EmptyState
              icon={Lightbulb}
              title="No learnings here"
              text="A low score or a comment in its review becomes a learning for its repeats."
            >
              {repeatButton}
            </EmptyState>
          );
        return (
          <div className="relative grid min-h-0 flex-1 grid-cols-1 content-start gap-5 overflow-y-auto px-5 py-4">
            {hasScoreTrend(runs) && <ScorePlot runs={runs} />}
            {learned.length > 0 && (
              <>
                <PageSection title="Learned from it" action={repeatButton}>
                  {learned.map((learning) => (
                    <LearningRow key={learning.name} learning={learning} className="px-4 pt-3 pb-1.5" />
                  ))}
                </PageSection>
                <LearningEvidence task={task} reviews={reviews} />
                <LearningSuggestions learningNames={learned.map(({ name }) => name)} />
              </>
            )}
            <PromptLearningsSection title="It was given" learnings={given} />
            <PromptLearningsSection title="It will be given" learnings={upcomingLearnings} />
            {learned.length === 0 && repeatButton && <div>{repeatButton}</div>}
          </div>
        );
      }}
    </QueryBoundary>
  );
}
