import { CalendarClock, CalendarOff, CircleX, LoaderCircle } from "lucide-react";
import type { ScheduleView } from "../../../contract/views/schedules.ts";
import { Badge } from "../../ui/badge.tsx";
import { Countdown, formatTimestamp } from "../../ui/text/time.tsx";
import { StatusPill } from "../indicators/task-indicators.tsx";

interface Props {
  schedule: ScheduleView;
}

export function getSchedulePillProps({ enabled, failures, last }: ScheduleView) {
  if (last?.outcome === "running") return { label: "Running", icon: LoaderCircle, tone: "working" } as const;
  if (!enabled)
    return { label: "Disabled", icon: CalendarOff, tone: failures > 0 ? "bad" : "neutral" } as const;
  if (failures > 0) return { label: "Failing", icon: CircleX, tone: "bad" } as const;
  return { label: "Scheduled", icon: CalendarClock, tone: "neutral" } as const;
}

export function SchedulePill({ schedule }: Props) {
  return <StatusPill {...getSchedulePillProps(schedule)} />;
}

export function ScheduleFailureBadge({ schedule: { failures } }: Props) {
  if (failures === 0) return null;
  return (
    <Badge tone="bad">{failures === 1 ? "Failed last time" : `Failed ${failures} times in a row`}</Badge>
  );
}

export function NextFiringCountdown({ schedule }: Props) {
  const [next] = schedule.next;
  return next ? <Countdown to={next} /> : null;
}

export function UpcomingFiringList({ times }: { times: string[] }) {
  return (
    <div className="grid gap-1">
      <p className="text-faint text-xs">Next firings, in your own time zone</p>
      <ol aria-label="Next firings" className="flex flex-wrap gap-1">
        {times.map((time) => (
          <li key={time} className="flex">
            <Badge>{formatTimestamp(time, true)}</Badge>
          </li>
        ))}
      </ol>
    </div>
  );
}
