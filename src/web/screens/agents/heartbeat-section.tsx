import { HeartPulse } from "lucide-react";
import { useState } from "react";
import type { AgentView } from "../../../contract/views/agents.ts";
import type { HeartbeatView, Pulse } from "../../../contract/views/heartbeats.ts";
import { useUncachedApi } from "../../api/queries.ts";
import { QueryBoundary } from "../../api/query-boundary.tsx";
import { sendCommand } from "../../api/send-command.ts";
import { useTaskHref } from "../../navigation/task-route.ts";
import { SummaryRow, SummaryRowList } from "../../shared/summary-rows.tsx";
import { triggerPulse } from "../../task/actions/trigger-pulse.ts";
import { capitalizeText } from "../../task/labels.ts";
import { Badge, type Tone } from "../../ui/badge.tsx";
import { Button } from "../../ui/controls/button.tsx";
import { Switch } from "../../ui/forms/field.tsx";
import { NumberSettingRow } from "../../ui/forms/number-setting-row.tsx";
import { PageSection, SettingRow } from "../../ui/layout/page-section.tsx";
import { formatTimestamp } from "../../ui/text/time.tsx";

const PULSE_OUTCOME_TONES: Record<Pulse["outcome"], Tone> = {
  idle: "neutral",
  deferred: "neutral",
  dispatched: "working",
};

function PulseLog({ name }: { name: string }) {
  const [limit, setLimit] = useState(4);
  const getTaskHref = useTaskHref();
  return (
    <QueryBoundary query={useUncachedApi("heartbeat.log", { name, limit })}>
      {(page) => (
        <SummaryRowList
          page={page}
          emptyMessage="It has not pulsed yet."
          showMore={() => setLimit(limit + 20)}
        >
          {({ at, outcome, reason, task, byHand: isManual }, index) => (
            <SummaryRow
              key={page.total - index}
              href={task ? getTaskHref(task) : undefined}
              title={reason}
              detail={[task && `Started ${task}`, isManual && "You asked"].filter(Boolean).join(" · ")}
              indicator={<Badge tone={PULSE_OUTCOME_TONES[outcome]}>{capitalizeText(outcome)}</Badge>}
              timestamp={at}
            />
          )}
        </SummaryRowList>
      )}
    </QueryBoundary>
  );
}

export function HeartbeatSection({
  agent,
  heartbeatView,
}: {
  agent: AgentView;
  heartbeatView: HeartbeatView;
}) {
  const { name, heartbeat, cooldown, dailyCap } = agent;

  const nextPulseHint =
    heartbeat && heartbeatView.next ? ` Next at ${formatTimestamp(heartbeatView.next)}.` : "";
  return (
    <PageSection
      title="Heartbeat"
      action={
        <Button icon={HeartPulse} onPress={() => triggerPulse(name)}>
          Pulse now
        </Button>
      }
    >
      <SettingRow
        label={`Check in every ${heartbeatView.minutes} minutes`}
        hint={`It takes up mentions, its checklist, and backlog that names it. Looking calls no model.${nextPulseHint}`}
      >
        <Switch
          hideLabel
          label="Heartbeat"
          isOn={heartbeat}
          onChange={(isOn) => sendCommand("agent.setup", { name, heartbeat: isOn })}
        />
      </SettingRow>
      {heartbeat && (
        <>
          <NumberSettingRow
            label="Cooldown"
            hint="Minutes between two tasks that it starts"
            value={cooldown}
            onSave={(minutes) => sendCommand("agent.setup", { name, cooldown: minutes })}
          />
          <NumberSettingRow
            label="Daily cap"
            hint={`Tasks that it starts in a day; ${heartbeatView.today} today`}
            value={dailyCap}
            onSave={(cap) => sendCommand("agent.setup", { name, dailyCap: cap })}
          />
        </>
      )}
      {(heartbeat || heartbeatView.last) && <PulseLog name={name} />}
    </PageSection>
  );
}
