import { ArrowLeft, Play, Settings2 } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import type { OperationOutput } from "../../../contract/index.ts";
import type { Spend } from "../../../contract/views/admission.ts";
import type { AgentView } from "../../../contract/views/agents.ts";
import { describeSpend } from "../../../core/history/describe-event.ts";
import { pluralize } from "../../../core/text/pluralize.ts";
import { useAgents, useLiveApi } from "../../api/queries.ts";
import { QueryBoundary } from "../../api/query-boundary.tsx";
import { AgentAvatar } from "../../shared/agents/agent-avatar.tsx";
import { AgentDialog } from "../../shared/agents/agent-dialog.tsx";
import { AgentBadges, InstallAgentButton, MakeDefaultAgentButton } from "../../shared/agents/agent-list.tsx";
import { formatRestriction } from "../../shared/agents/profile-fields.tsx";
import { PageTitle } from "../../shared/page-layout.tsx";
import { SectionMessage, SummaryRow, SummaryRowList, TaskSummaryRow } from "../../shared/summary-rows.tsx";
import { capitalizeText, formatShortUsage, PERMISSION_OPTIONS } from "../../task/labels.ts";
import { formatCount } from "../../ui/badge.tsx";
import { Button } from "../../ui/controls/button.tsx";
import { PageSection } from "../../ui/layout/page-section.tsx";
import { Markdown } from "../../ui/text/markdown.tsx";
import { ErrorMessage } from "../../ui/text/message-text.tsx";
import { formatTimestamp } from "../../ui/text/time.tsx";
import { AgentChecklist } from "./agent-checklist.tsx";
import { AgentConnectors } from "./agent-connectors.tsx";
import { HeartbeatSection } from "./heartbeat-section.tsx";
import { TryAgentDialog } from "./try-agent-dialog.tsx";

type AgentDetails = OperationOutput<"agent.show">;

const MAX_OUTPUT_LENGTH = 1200;

function AgentHeader({ agent }: { agent: AgentView }) {
  const [dialog, setDialog] = useState<"try" | "configure" | null>(null);
  const closeDialog = () => setDialog(null);
  return (
    <div className="flex flex-wrap items-center gap-3">
      <AgentAvatar {...agent} className="size-11" />
      <div className="min-w-0 flex-1 basis-56">
        <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <h1 className="wrap-anywhere font-semibold text-xl tracking-tight">{agent.title}</h1>
          <AgentBadges agent={agent} />
        </div>
        <p className="wrap-anywhere text-faint">{agent.purpose}</p>
      </div>
      <div className="flex gap-1.5">
        <MakeDefaultAgentButton agent={agent} className="max-sm:order-1" />
        <InstallAgentButton agent={agent} />
        <Button icon={Settings2} onPress={() => setDialog("configure")}>
          Configure
        </Button>
        <Button
          icon={Play}
          variant="primary"
          isDisabled={agent.health !== "ready"}
          onPress={() => setDialog("try")}
        >
          Try it
        </Button>
      </div>
      {dialog === "configure" && <AgentDialog agent={agent} onClose={closeDialog} />}
      {dialog === "try" && <TryAgentDialog agent={agent.name} onClose={closeDialog} />}
    </div>
  );
}

function AgentMetrics({ details: { done, score, scored, today, week } }: { details: AgentDetails }) {
  const formatSpendSummary = (spend: Spend) =>
    spend.tokens === 0 && spend.cost === null ? "Nothing" : formatShortUsage(spend);
  const metrics = [
    { label: "Tasks done", value: formatCount(done) },
    {
      label: score === null ? "Mean score" : `Mean of ${pluralize(scored, "score")}`,
      value: score?.toFixed(1) ?? "None yet",
    },
    { label: "Spent today", value: formatSpendSummary(today), title: describeSpend(today) },
    { label: "Spent in 7 days", value: formatSpendSummary(week), title: describeSpend(week) },
  ];
  return (
    <dl className="grid @lg:grid-cols-4 grid-cols-2 gap-2">
      {metrics.map(({ label, value, title }) => (
        <div key={label} title={title} className="card px-4 py-2.5">
          <dt className="text-faint text-xs">{label}</dt>
          <dd className="font-semibold text-base tabular-nums">{value}</dd>
        </div>
      ))}
    </dl>
  );
}

function AgentAboutSection({
  agent,
  details: { place: runLocation, teams },
}: {
  agent: AgentView;
  details: AgentDetails;
}) {
  const properties = {
    Runs: runLocation,
    Version: agent.version,
    Model: agent.model ?? "Its own choice",
    Seniority: capitalizeText(agent.seniority),
    "May do alone": `At most ${PERMISSION_OPTIONS.find(({ value }) => value === agent.access)?.label}`,
    "May never": capitalizeText(agent.restrictions.map(formatRestriction).join(", ")),
    Teams: teams.join(", "),
    Instructions: agent.instructions,
  };
  return (
    <PageSection title="About">
      <dl className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-6 gap-y-1.5 px-4 py-3">
        {Object.entries(properties)
          .filter(([, value]) => value)
          .map(([label, value]) => (
            <div key={label} className="contents">
              <dt className="text-faint">{label}</dt>
              <dd className="wrap-anywhere line-clamp-4 whitespace-pre-line">{value}</dd>
            </div>
          ))}
      </dl>
    </PageSection>
  );
}

function AgentWorkSections({
  details: { name, doing, waiting, lastOutput: output },
}: {
  details: AgentDetails;
}) {
  const boardHref = `/board?agent=${encodeURIComponent(name)}`;
  return (
    <>
      <PageSection
        title="Doing"
        action={
          <Link href={`/inbox?agent=${encodeURIComponent(name)}`} className="link text-xs">
            Its inbox
          </Link>
        }
      >
        <SummaryRowList page={doing} emptyMessage="Nothing right now." showMore={boardHref}>
          {(card) => <TaskSummaryRow key={card.id} card={card} />}
        </SummaryRowList>
      </PageSection>
      {waiting.total > 0 && (
        <PageSection title="Waiting on">
          <SummaryRowList page={waiting} emptyMessage="" showMore={boardHref}>
            {(card) => <TaskSummaryRow key={card.id} card={card} />}
          </SummaryRowList>
        </PageSection>
      )}
      <PageSection title="Last useful output">
        {output ? (
          <>
            <ul>
              <SummaryRow task={output.task} title={output.title} timestamp={output.at} />
            </ul>
            <div className="px-4 py-3">
              <Markdown
                text={
                  output.summary.length > MAX_OUTPUT_LENGTH
                    ? `${output.summary.slice(0, MAX_OUTPUT_LENGTH)}…`
                    : output.summary
                }
              />
            </div>
          </>
        ) : (
          <SectionMessage>It has delivered nothing yet.</SectionMessage>
        )}
      </PageSection>
    </>
  );
}

export function AgentPage({ name }: { name: string }) {
  // The server pushes changes to `agent.list`, so its settings are more recent than those of `agent.show`.
  const listedAgent = useAgents().find((agent) => agent.name === name);
  return (
    <div className="@container relative min-h-0 flex-1 overflow-y-auto">
      <PageTitle title={name} />
      <div className="mx-auto grid max-w-3xl grid-cols-1 gap-5 px-4 py-4 md:px-8 md:py-6">
        <Link
          href="/agents"
          className="flex items-center gap-1.5 justify-self-start text-faint hover:text-ink"
        >
          <ArrowLeft /> All agents
        </Link>
        <QueryBoundary query={useLiveApi("agent.show", { name })}>
          {(details) => {
            const agent = listedAgent ?? details;
            const { limit } = details;
            return (
              <>
                <AgentHeader agent={agent} />
                <ErrorMessage
                  text={
                    limit ? `It is at a usage limit until ${formatTimestamp(limit.until)}.` : agent.detail
                  }
                />
                <AgentMetrics details={details} />
                <AgentWorkSections details={details} />
                <AgentAboutSection agent={agent} details={details} />
                <HeartbeatSection agent={agent} heartbeatView={details.checkIn} />
                <AgentChecklist agent={agent} />
                <AgentConnectors agent={agent} />
              </>
            );
          }}
        </QueryBoundary>
      </div>
    </div>
  );
}
