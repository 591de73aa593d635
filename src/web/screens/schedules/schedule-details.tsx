import { Pencil } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { navigate } from "wouter/use-browser-location";
import type { ScheduleView } from "../../../contract/views/schedules.ts";
import { pluralize } from "../../../core/text/pluralize.ts";
import { sendCommand } from "../../api/send-command.ts";
import { ScheduleScorePlot } from "../../shared/learnings/score-plot.tsx";
import { PERMISSION_OPTIONS } from "../../task/labels.ts";
import {
  ScheduleFailureBadge,
  SchedulePill,
  UpcomingFiringList,
} from "../../task/scheduling/schedule-indicators.tsx";
import { Badge } from "../../ui/badge.tsx";
import { Button } from "../../ui/controls/button.tsx";
import { DetailHeading } from "../../ui/layout/detail-heading.tsx";
import { PageSection } from "../../ui/layout/page-section.tsx";
import { requestConfirmation } from "../../ui/overlays/confirmation-dialog.tsx";
import { CodeBlock } from "../../ui/text/code-block.tsx";
import { MessageText, VerbatimText } from "../../ui/text/message-text.tsx";
import { RunScheduleButton, ScheduleEnabledSwitch } from "./schedule-controls.tsx";
import { ScheduleDialog } from "./schedule-dialog.tsx";
import { ScheduleHistory } from "./schedule-history.tsx";

function ScheduledAction({ schedule }: { schedule: ScheduleView }) {
  const { run, prompt, criteria, project, agent, permission, auditor, maxCost, maxTokens } = schedule;
  if (schedule.mission)
    return (
      <p className="px-4 py-3">
        <Link href={`/missions/${schedule.mission}`} className="link">
          {schedule.mission}
        </Link>
      </p>
    );
  const badgeLabels = run
    ? [project ?? "Your home folder", schedule.environment]
    : [
        project,
        agent ?? "Default agent",
        PERMISSION_OPTIONS.find(({ value }) => value === permission)?.label,
        schedule.mode === "plan" && "Plans first",
        auditor && `Audited by ${auditor}`,
        maxCost && `At most $${maxCost.toFixed(2)}`,
        maxTokens && `At most ${pluralize(maxTokens, "token")}`,
        ...schedule.labels,
      ];
  const checklist = criteria.map(({ text, check }) => `Done when: ${text}${check ? ` \`${check}\`` : ""}`);
  return (
    <div className="grid grid-cols-1 gap-2.5 px-4 py-3">
      {!run && schedule.title && <p className="wrap-anywhere font-medium">{schedule.title}</p>}
      {run ? <CodeBlock>{run}</CodeBlock> : <VerbatimText text={prompt} />}
      {!run && criteria.length > 0 && (
        <p className="text-soft text-xs/5">
          <MessageText text={checklist.join("\n")} />
        </p>
      )}
      <div className="flex flex-wrap gap-1">
        {badgeLabels.map((label, index) => (label ? <Badge key={index}>{label}</Badge> : null))}
      </div>
    </div>
  );
}

export function ScheduleDetails({ schedule }: { schedule: ScheduleView }) {
  const { name } = schedule;
  const [isEditing, setEditing] = useState(false);

  async function removeSchedule() {
    const confirmed = await requestConfirmation({
      title: `Remove ${name}?`,
      body: "Its history goes with it. The tasks that it made stay.",
      confirmLabel: "Remove",
      danger: true,
    });
    if (confirmed && (await sendCommand("schedule.remove", { name }))) navigate("/schedules");
  }

  return (
    <>
      <DetailHeading backHref="/schedules" name={name} detail={schedule.file} onRemove={removeSchedule} />
      <PageSection
        title={schedule.mission ? "Dispatches a mission" : schedule.run ? "Runs a command" : "Starts a task"}
        action={
          <div className="flex gap-1.5">
            <Button icon={Pencil} onPress={() => setEditing(true)}>
              Edit
            </Button>
            <RunScheduleButton schedule={schedule} />
          </div>
        }
      >
        <div className="flex items-start gap-2 py-3 pr-2 pl-4">
          <div className="grid min-w-0 flex-1 gap-2">
            <p className="flex flex-wrap items-center gap-x-2.5 gap-y-1">
              <span className="font-medium">{schedule.words}</span>
              <SchedulePill schedule={schedule} />
              <ScheduleFailureBadge schedule={schedule} />
            </p>
            {schedule.enabled ? (
              <UpcomingFiringList times={schedule.next} />
            ) : (
              <p className="text-faint text-xs">It does not fire until you enable it.</p>
            )}
          </div>
          <ScheduleEnabledSwitch schedule={schedule} />
        </div>
        <ScheduledAction schedule={schedule} />
      </PageSection>
      {!schedule.run && <ScheduleScorePlot name={name} />}
      <ScheduleHistory name={name} />
      {isEditing && <ScheduleDialog schedule={schedule} onClose={() => setEditing(false)} />}
    </>
  );
}
