import type { UseQueryResult } from "@tanstack/react-query";
import { X } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { useLocationProperty } from "wouter/use-browser-location";
import type { OperationOutput } from "../../../contract/index.ts";
import type { AwarenessItem } from "../../../contract/views/inbox.ts";
import type { MentionView } from "../../../contract/views/mentions.ts";
import { QueryBoundary } from "../../api/query-boundary.tsx";
import { sendCommand } from "../../api/send-command.ts";
import { SummaryRow, SummaryRowList, TaskSummaryRow } from "../../shared/summary-rows.tsx";
import { triggerPulse } from "../../task/actions/trigger-pulse.ts";
import { Badge, formatCount, type Tone } from "../../ui/badge.tsx";
import { Button, IconButton } from "../../ui/controls/button.tsx";
import { PageSection } from "../../ui/layout/page-section.tsx";
import { formatTimestamp } from "../../ui/text/time.tsx";
import { INBOX_SECTION_TITLES, type InboxSectionName, type InboxSummaryData } from "./inbox-summary-data.ts";
import { scrollToInboxSection } from "./inbox-tiles.tsx";

type InboxSummary = OperationOutput<"inbox.show">;

const AWARENESS_BADGES: Record<AwarenessItem["kind"], [string, Tone]> = {
  budget: ["Near its cap", "bad"],
  conflict: ["Conflict", "bad"],
  overdue: ["Overdue", "bad"],
  stale: ["Stale", "neutral"],
  unmerged: ["Unmerged", "neutral"],
};

const STATUS_LABELS = { done: "done", review: "to review", waiting: "waiting", cancelled: "cancelled" };

interface SummarySectionProps<Data, Item> {
  name: InboxSectionName;
  data: InboxSummaryData;
  query: UseQueryResult<Data>;
  selectPage(data: Data): { items: Item[]; total: number };
  caption?: string;
  emptyMessage: string;
  children(item: Item): ReactNode;
}

function SummarySection<Data, Item>({
  name,
  data,
  query,
  selectPage,
  caption,
  emptyMessage,
  children,
}: SummarySectionProps<Data, Item>) {
  return (
    <div id={name} tabIndex={-1} className="scroll-mt-3 outline-none">
      <PageSection
        title={INBOX_SECTION_TITLES[name]}
        action={<p className="text-right text-faint text-xs">{caption}</p>}
      >
        <QueryBoundary query={query}>
          {(result) => {
            const { items, total } = selectPage(result);
            return (
              <SummaryRowList
                page={{ items: items.slice(0, data.getLimit(name)), total }}
                emptyMessage={emptyMessage}
                showMore={() => data.showMore(name)}
              >
                {children}
              </SummaryRowList>
            );
          }}
        </QueryBoundary>
      </PageSection>
    </div>
  );
}

function formatSinceCaption({ at, statuses }: InboxSummary["since"]): string {
  const counts = Object.entries(STATUS_LABELS).flatMap(([status, label]) =>
    statuses[status] ? `${formatCount(statuses[status])} ${label}` : [],
  );
  return [formatTimestamp(at), counts.join(", ")].filter(Boolean).join(" · ");
}

function formatQueueCaption({ running, queued, outside: outOfScopeCount }: InboxSummary["queue"]): string {
  return `${formatCount(running)} running, ${formatCount(queued)} queued${outOfScopeCount > 0 ? `, ${formatCount(outOfScopeCount)} outside scope` : ""}`;
}

function MentionRow({ mention: { task, title, agent, author, text } }: { mention: MentionView }) {
  return (
    <SummaryRow task={task} title={title} detail={`${author}: ${text}`}>
      <Button size="small" className="max-w-32" onPress={() => triggerPulse(agent, task)}>
        <span className="truncate">Wake {agent}</span>
      </Button>
      <IconButton
        size="small"
        icon={X}
        label={`Dismiss the mention of ${agent} on ${task}`}
        onPress={() => sendCommand("mention.dismiss", { id: task, agent })}
      />
    </SummaryRow>
  );
}

function renderFeedRow({ key, task, title, summary, at }: OperationOutput<"activity.feed">["items"][number]) {
  return <SummaryRow key={key} task={task} title={title} detail={summary} timestamp={at} />;
}

function renderAwarenessRow({ id, kind, task, title, summary, next }: AwarenessItem) {
  const [label, tone] = AWARENESS_BADGES[kind];
  return (
    <SummaryRow
      key={id}
      task={task}
      href={task ? undefined : "/settings/budgets"}
      title={title}
      detail={`${summary}. ${next}`}
      indicator={<Badge tone={tone}>{label}</Badge>}
    />
  );
}

const selectWholePage = <Page,>(page: Page) => page;

export function InboxSummary({ data }: { data: InboxSummaryData }) {
  const { summaryQuery, mentions, flags, decisions, learnings } = data;
  const hash = useLocationProperty(() => location.hash.slice(1));
  const hasLoaded = summaryQuery.isSuccess && mentions.isSuccess;
  useEffect(() => {
    if (hash && hasLoaded) scrollToInboxSection(hash);
  }, [hash, hasLoaded]);
  const summaryProps = { data, query: summaryQuery };
  return (
    <div className="mx-auto grid max-w-3xl grid-cols-1 gap-5 pt-2 pb-8">
      <SummarySection
        {...summaryProps}
        name="since"
        selectPage={({ since }) => since}
        caption={summaryQuery.data && formatSinceCaption(summaryQuery.data.since)}
        emptyMessage="Nothing has finished or stopped."
      >
        {(card) => <TaskSummaryRow key={card.id} card={card} />}
      </SummarySection>
      <SummarySection
        {...summaryProps}
        name="queue"
        selectPage={({ queue }) => queue}
        caption={summaryQuery.data && formatQueueCaption(summaryQuery.data.queue)}
        emptyMessage="Nothing runs or waits for a slot."
      >
        {(card) => <TaskSummaryRow key={card.id} card={card} note={card.outsideScope && "Outside scope"} />}
      </SummarySection>
      {(Boolean(mentions.data?.total) || hash === "mentions") && (
        <SummarySection
          data={data}
          query={mentions}
          name="mentions"
          selectPage={selectWholePage}
          caption="Each waits for a heartbeat, or for you"
          emptyMessage="None is pending. Write @name in an update to mention an agent."
        >
          {(mention: MentionView) => (
            <MentionRow key={`${mention.task} ${mention.message} ${mention.agent}`} mention={mention} />
          )}
        </SummarySection>
      )}
      <SummarySection
        data={data}
        query={flags}
        name="flags"
        selectPage={selectWholePage}
        emptyMessage="Nothing has failed since you were last here."
      >
        {renderFeedRow}
      </SummarySection>
      <SummarySection
        data={data}
        query={decisions}
        name="decisions"
        selectPage={selectWholePage}
        emptyMessage="Your answers and reviews show here."
      >
        {renderFeedRow}
      </SummarySection>
      <SummarySection
        data={data}
        query={learnings}
        name="learnings"
        selectPage={selectWholePage}
        emptyMessage="Comments in your reviews become learnings."
      >
        {({ name, text, sources, at }) => (
          <SummaryRow
            key={name}
            href="/activity/learnings"
            title={text}
            detail={sources.length > 0 && `From ${sources.join(", ")}`}
            timestamp={at}
          />
        )}
      </SummarySection>
      <SummarySection
        {...summaryProps}
        name="awareness"
        selectPage={({ awareness }) => awareness}
        emptyMessage="Nothing is near a cap, late, in conflict or left unmerged."
      >
        {renderAwarenessRow}
      </SummarySection>
      <SummarySection
        {...summaryProps}
        name="active"
        selectPage={({ active }) => active}
        emptyMessage="Nothing is being worked on."
      >
        {(card) => <TaskSummaryRow key={card.id} card={card} />}
      </SummarySection>
      <SummarySection
        {...summaryProps}
        name="upcoming"
        selectPage={({ upcoming }) => upcoming}
        emptyMessage="No work is on its way to you."
      >
        {(card) => <TaskSummaryRow key={card.id} card={card} note={card.due !== null && `Due ${card.due}`} />}
      </SummarySection>
    </div>
  );
}
