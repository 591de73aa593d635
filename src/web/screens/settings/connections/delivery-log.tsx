import { useState } from "react";
import { Link } from "wouter";
import type { NotificationDelivery } from "../../../../contract/views/notifications.ts";
import { useUncachedApi } from "../../../api/queries.ts";
import { QueryBoundary } from "../../../api/query-boundary.tsx";
import { sendCommand } from "../../../api/send-command.ts";
import { Badge } from "../../../ui/badge.tsx";
import { Button } from "../../../ui/controls/button.tsx";
import { PageSection } from "../../../ui/layout/page-section.tsx";
import { formatTimestamp, RelativeTime } from "../../../ui/text/time.tsx";
import { CHANNEL_LABELS } from "./notification-channel-dialog.tsx";

const PAGE_SIZE = 20;

const DELIVERY_STATE_BADGES = {
  waiting: ["Waiting", "neutral"],
  sending: ["Sending", "working"],
  sent: ["Sent", "good"],
  failed: ["Failed", "bad"],
  dropped: ["Not needed", "neutral"],
} as const;

function DeliveryRow({
  delivery: { id, channel, task, title, state, at, attempts, nextAt, error },
}: {
  delivery: NotificationDelivery;
}) {
  const [label, tone] = DELIVERY_STATE_BADGES[state];
  const canRetry = state === "failed" || state === "waiting";
  return (
    <li className="flex items-center gap-3 px-4 py-2.5">
      <div className="min-w-0 flex-1">
        <p className="truncate">
          {task ? (
            <Link href={`/inbox/${task}/chat`} className="hover:underline">
              {title}
            </Link>
          ) : (
            title
          )}
        </p>
        <p className="wrap-anywhere text-faint text-xs">
          {CHANNEL_LABELS[channel].label} · <RelativeTime at={at} timeStyle="ago" />
          {attempts > 1 && ` · ${attempts} tries`}
          {nextAt && ` · next at ${formatTimestamp(nextAt)}`}
        </p>
        {canRetry && error && <p className="wrap-anywhere text-bad text-xs">{error}</p>}
      </div>
      <div className="flex shrink-0 items-center gap-2 max-sm:flex-col max-sm:items-end">
        <Badge tone={tone}>{label}</Badge>
        {canRetry && (
          <Button size="small" onPress={() => sendCommand("notify.retry", { id })}>
            Retry
          </Button>
        )}
      </div>
    </li>
  );
}

export function DeliveryLog() {
  const [limit, setLimit] = useState(PAGE_SIZE);
  return (
    <PageSection title="Deliveries">
      <QueryBoundary query={useUncachedApi("notify.log", { limit })}>
        {({ items, next }) =>
          items.length === 0 ? (
            <p className="px-4 py-3 text-faint">Nothing has been sent yet.</p>
          ) : (
            <>
              <ul className="divide-y">
                {items.map((delivery) => (
                  <DeliveryRow key={delivery.id} delivery={delivery} />
                ))}
              </ul>
              {next !== null && (
                <div className="grid p-1.5">
                  <Button variant="ghost" onPress={() => setLimit(limit + 5 * PAGE_SIZE)}>
                    Show older
                  </Button>
                </div>
              )}
            </>
          )
        }
      </QueryBoundary>
    </PageSection>
  );
}
