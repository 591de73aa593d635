import { Users } from "lucide-react";
import type { Card } from "../../../contract/views/tasks.ts";
import { describeAdvice } from "../../../core/history/describe-event.ts";
import { Badge } from "../../ui/badge.tsx";

const ADVICE_STATE_TONES = { convening: "working", reviewed: "neutral", failed: "bad" } as const;

export function AdviceBadge({ card: { advice, status } }: { card: Card }) {
  if (!advice || status !== "review") return null;
  return (
    <Badge icon={Users} tone={ADVICE_STATE_TONES[advice.state]} title={describeAdvice(advice)}>
      Advisors {advice.state}
    </Badge>
  );
}
