import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { TaskStatus } from "../../../../core/task/vocabulary.ts";
import { createQueryOptions } from "../../../api/queries.ts";
import { QueryBoundary } from "../../../api/query-boundary.tsx";
import { PageSection } from "../../../ui/layout/page-section.tsx";
import { Pagination } from "../../../ui/lists/pagination.tsx";
import { OutputRows } from "./output-rows.tsx";

const PAGE_SIZE = 15;

function OutputSection({
  title,
  status,
  emptyMessage,
}: {
  title: string;
  status: TaskStatus;
  emptyMessage: string;
}) {
  const [offset, setOffset] = useState(0);
  const column = status === "review" ? "review" : "done";
  const tasksQuery = useQuery({
    ...createQueryOptions("board.cards", {
      column,
      status: [status],
      sort: "urgency",
      limit: PAGE_SIZE,
      offset,
    }),
    placeholderData: keepPreviousData,
  });
  const total = tasksQuery.data?.total ?? 0;
  if (offset > 0 && offset >= total) setOffset(0);
  return (
    <PageSection
      title={title}
      action={<Pagination offset={offset} size={PAGE_SIZE} total={total} onChange={setOffset} />}
    >
      <QueryBoundary query={tasksQuery}>
        {({ items }) => <OutputRows cards={items} emptyMessage={emptyMessage} />}
      </QueryBoundary>
    </PageSection>
  );
}

export function OutputsTab() {
  return (
    <>
      <OutputSection title="Pending review" status="review" emptyMessage="Nothing waits for your review." />
      <OutputSection title="Finished" status="done" emptyMessage="Nothing is done yet." />
    </>
  );
}
