import { FlaskConical } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { FailureCluster } from "../../../../contract/operations/experiments.ts";
import type { Page } from "../../../../contract/pagination/page.ts";
import { pluralize } from "../../../../core/text/pluralize.ts";
import { useApi } from "../../../api/queries.ts";
import { QueryBoundary } from "../../../api/query-boundary.tsx";
import { sendCommand } from "../../../api/send-command.ts";
import { useBoardView } from "../../../navigation/board-view.ts";
import { TaskLinks } from "../../../shared/learnings/task-links.tsx";
import { Badge } from "../../../ui/badge.tsx";
import { Button } from "../../../ui/controls/button.tsx";
import { EmptyState } from "../../../ui/layout/empty-state.tsx";
import { PageSection } from "../../../ui/layout/page-section.tsx";
import { Pagination } from "../../../ui/lists/pagination.tsx";
import { RelativeTime } from "../../../ui/text/time.tsx";
import { EvalCaseRow, FailureSummary } from "./eval-case-row.tsx";
import { ExperimentRow } from "./experiment-row.tsx";

const PAGE_SIZE = 8;

function FailureClusterRow({ cluster }: { cluster: FailureCluster }) {
  const { fingerprint, tasks, project, at, canRerun } = cluster;
  return (
    <fieldset
      aria-label={`Failure ${fingerprint}`}
      className="min-w-0 flex flex-wrap items-start gap-x-3 gap-y-2 px-4 py-3"
    >
      <div className="grid min-w-0 flex-1 basis-60 grid-cols-1 gap-1">
        <FailureSummary failure={cluster} />
        <p className="flex flex-wrap gap-x-2 text-faint text-xs">
          <span>
            {pluralize(tasks.length, "task")}
            {project && ` in ${project}`}:
          </span>
          <TaskLinks ids={tasks} />
          <RelativeTime at={at} timeStyle="ago" />
        </p>
      </div>
      {cluster.case ? (
        <Badge icon={FlaskConical} title={cluster.case}>
          Has an eval case
        </Badge>
      ) : (
        canRerun && (
          <Button onPress={() => sendCommand("eval.add", { fingerprint })}>Make an eval case</Button>
        )
      )}
    </fieldset>
  );
}

function usePaging() {
  const [offset, setOffset] = useState(0);
  return { input: { project: useBoardView().project?.[0], limit: PAGE_SIZE, offset }, setOffset };
}

function PagedSection<Item>(props: {
  title: string;
  page: Page<Item> | undefined;
  pagination: ReturnType<typeof usePaging>;
  children(item: Item): ReactNode;
}) {
  const { title, page, pagination, children } = props;
  if (!page?.total) return null;
  const pager = (
    <Pagination
      offset={pagination.input.offset}
      size={PAGE_SIZE}
      total={page.total}
      onChange={pagination.setOffset}
    />
  );
  return (
    <PageSection title={title} action={pager}>
      {page.items.map(children)}
    </PageSection>
  );
}

export function ExperimentsTab() {
  const pagination = { experiments: usePaging(), cases: usePaging(), failures: usePaging() };
  const experiments = useApi("experiment.list", pagination.experiments.input).data;
  const cases = useApi("eval.list", pagination.cases.input).data;
  return (
    <QueryBoundary query={useApi("failure.list", pagination.failures.input)}>
      {(failures) =>
        failures.total === 0 && cases?.total === 0 && experiments?.total === 0 ? (
          <EmptyState
            icon={FlaskConical}
            title="No failures to learn from"
            text="Failed checks and runs are clustered here. One that recurs becomes an eval case, on which you can test a learning."
          />
        ) : (
          <div className="grid grid-cols-1 gap-6">
            <PagedSection title="Experiments" page={experiments} pagination={pagination.experiments}>
              {(experiment) => <ExperimentRow key={experiment.name} experiment={experiment} />}
            </PagedSection>
            <PagedSection title="Eval cases" page={cases} pagination={pagination.cases}>
              {(evalCase) => <EvalCaseRow key={evalCase.name} evalCase={evalCase} />}
            </PagedSection>
            <PagedSection title="Failures" page={failures} pagination={pagination.failures}>
              {(cluster) => <FailureClusterRow key={cluster.fingerprint} cluster={cluster} />}
            </PagedSection>
          </div>
        )
      }
    </QueryBoundary>
  );
}
