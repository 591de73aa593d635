import { CalendarClock, CalendarX, Plus } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import type { ScheduleView } from "../../../contract/views/schedules.ts";
import { useApi } from "../../api/queries.ts";
import { QueryBoundary } from "../../api/query-boundary.tsx";
import { PageLayout } from "../../shared/page-layout.tsx";
import {
  NextFiringCountdown,
  ScheduleFailureBadge,
  SchedulePill,
} from "../../task/scheduling/schedule-indicators.tsx";
import { Button } from "../../ui/controls/button.tsx";
import { EmptyState } from "../../ui/layout/empty-state.tsx";
import { RunScheduleButton, ScheduleEnabledSwitch } from "./schedule-controls.tsx";
import { ScheduleDetails } from "./schedule-details.tsx";
import { ScheduleDialog } from "./schedule-dialog.tsx";

function ScheduleItem({ schedule }: { schedule: ScheduleView }) {
  const { name, words: cadenceText, run, title, prompt } = schedule;
  return (
    <li
      aria-label={name}
      className="relative flex flex-wrap items-center gap-x-3 gap-y-2 py-3 pr-2 pl-4 hover:bg-well"
    >
      <div className="min-w-0 flex-1 basis-60">
        <p className="flex flex-wrap items-center gap-x-2.5 gap-y-1">
          <Link
            href={`/schedules/${name}`}
            className="wrap-anywhere font-medium after:absolute after:inset-0"
          >
            {name}
          </Link>
          <SchedulePill schedule={schedule} />
          <ScheduleFailureBadge schedule={schedule} />
        </p>
        <p className={`mt-0.5 truncate text-soft text-xs ${run ? "font-mono" : ""}`}>
          {run || schedule.mission || title || prompt.split("\n")[0]}
        </p>
        <p className="mt-0.5 text-faint text-xs">
          {cadenceText}
          {schedule.next.length > 0 && " · "}
          <NextFiringCountdown schedule={schedule} />
        </p>
      </div>
      <div className="relative flex items-center gap-1">
        <RunScheduleButton schedule={schedule} />
        <ScheduleEnabledSwitch schedule={schedule} />
      </div>
    </li>
  );
}

function SelectedSchedule({ name, schedules }: { name: string; schedules: ScheduleView[] }) {
  const schedule = schedules.find((candidate) => candidate.name === name);
  if (schedule) return <ScheduleDetails key={name} schedule={schedule} />;
  return (
    <EmptyState
      icon={CalendarX}
      title="There is no such schedule"
      text="It was removed, or its file cannot be read."
    >
      <Link href="/schedules" className="link">
        Show all schedules
      </Link>
    </EmptyState>
  );
}

function ScheduleList({ schedules }: { schedules: ScheduleView[] }) {
  if (schedules.length === 0) {
    return (
      <EmptyState
        icon={CalendarClock}
        title="No schedules yet"
        text="Have an agent update dependencies every night, or run a command every hour. Schedules fire while the server runs, with no browser open."
      />
    );
  }
  return (
    <ul aria-label="Schedules" className="card divide-y overflow-clip">
      {schedules.map((schedule) => (
        <ScheduleItem key={schedule.name} schedule={schedule} />
      ))}
    </ul>
  );
}

export function SchedulesPage({ name }: { name?: string }) {
  const [isAdding, setAdding] = useState(false);
  return (
    <PageLayout
      title="Schedules"
      text="Each firing starts a fresh task, runs a plain command or dispatches a mission."
      action={
        <Button icon={Plus} variant={name ? "plain" : "primary"} onPress={() => setAdding(true)}>
          New schedule
        </Button>
      }
    >
      <QueryBoundary query={useApi("schedule.list", {})}>
        {({ items }) =>
          name ? <SelectedSchedule name={name} schedules={items} /> : <ScheduleList schedules={items} />
        }
      </QueryBoundary>
      {isAdding && <ScheduleDialog onClose={() => setAdding(false)} />}
    </PageLayout>
  );
}
