import { AtSign } from "lucide-react";
import type { Card } from "../../../contract/views/tasks.ts";
import { Badge } from "../../ui/badge.tsx";

/** Shows the state of each agent's latest mention on `card`. */
export function MentionBadges({ card }: { card: Card }) {
  const sortedMentions = card.mentions.toSorted((left, right) => left.message - right.message);
  return [...new Map(sortedMentions.map((mention) => [mention.agent, mention])).values()].map(
    ({ agent, state, by }) => (
      <Badge key={agent} icon={AtSign} title={by ? `Taken up in ${by}` : undefined}>
        {agent}: {state}
      </Badge>
    ),
  );
}
