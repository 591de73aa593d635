import { Flag } from "lucide-react";
import { navigate } from "wouter/use-browser-location";
import type { Card } from "../../../contract/views/tasks.ts";
import { Badge } from "../../ui/badge.tsx";

/** Links from the card of a mission or of one of its operations to the mission's page. */
export function MissionLinkBadge({
  card: { mission, isMission },
  isTabbable = true,
}: {
  card: Card;
  isTabbable?: boolean;
}) {
  if (!mission) return null;
  return (
    <button
      type="button"
      tabIndex={isTabbable ? 0 : -1}
      className="-my-0.5 flex min-w-0 max-w-full rounded-[5px] py-0.5 hover:underline"
      onClick={() => navigate(`/missions/${encodeURIComponent(mission)}`)}
    >
      <Badge
        icon={Flag}
        title={isMission ? `The mission ${mission}` : `An operation of the mission ${mission}`}
      >
        {isMission ? "Mission" : mission}
      </Badge>
    </button>
  );
}
