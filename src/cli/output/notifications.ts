import type { ChannelView, NotificationDelivery, SlackView } from "../../contract/views/notifications.ts";
import { ASK_KINDS } from "../../core/task/vocabulary.ts";
import { joinParagraphs } from "../../core/text/paragraphs.ts";
import type { OutputRenderers } from "./renderers.ts";
import { formatDetails, formatTable } from "./table.ts";
import { formatLocalTime, formatPage } from "./tasks.ts";

function formatChannelTable(items: ChannelView[]): string {
  if (items.length === 0) return "No channels. Add one with `missionctl notify set CHANNEL URL`.";
  const formatKinds = ({ kinds }: ChannelView) =>
    kinds.length === ASK_KINDS.length ? "all" : kinds.join(", ") || "none";
  return formatTable([
    ["CHANNEL", "HOST", "ASKS"],
    ...items.map((item) => [item.channel, item.host, formatKinds(item)]),
  ]);
}

function formatDeliveryTable(items: NotificationDelivery[]): string {
  const rows = items.map(({ id, state, attempts, nextAt, error, title }) => [
    id,
    state,
    attempts,
    nextAt && formatLocalTime(nextAt),
    error ? `${title} (${error})` : title,
  ]);
  return formatTable([["ID", "STATE", "TRIES", "NEXT", "ABOUT"], ...rows]);
}

function formatDeliveryOutcome({ state, channel, error, nextAt }: NotificationDelivery): string {
  if (state === "sent") return `Sent to ${channel}.`;
  if (state === "dropped") return "Not sent: its ask is settled, or its channel was removed.";
  return `Not sent. ${error}${nextAt ? ` It is tried again at ${formatLocalTime(nextAt)}.` : ""}`;
}

function formatSlackStatus({ state, problem, team, users, channel, project, permission }: SlackView): string {
  if (state === "off") return "The Slack app is not connected. `missionctl slack connect --help` says how.";
  return formatDetails({
    State: state,
    Problem: problem,
    Workspace: team,
    Members: users.join(", "),
    "Asks go to": channel ?? `${users[0]}, directly`,
    Project: project,
    Permission: permission,
  });
}

export const NOTIFICATION_RENDERERS: OutputRenderers = {
  "notify.list": ({ items }) => formatChannelTable(items),
  "notify.set": ({ secret, ...channel }) =>
    joinParagraphs(
      formatChannelTable([channel]),
      secret && `Its signing secret, which is not shown again: ${secret}`,
    ),
  "notify.remove": ({ channel }) => `Removed ${channel}.`,
  "notify.test": formatDeliveryOutcome,
  "notify.retry": formatDeliveryOutcome,
  "notify.log": (page) => formatPage(page, formatDeliveryTable(page.items), "No notifications yet."),
  "slack.show": formatSlackStatus,
  "slack.connect": formatSlackStatus,
  "slack.disconnect": formatSlackStatus,
  "slack.manifest": (manifest) => JSON.stringify(manifest, null, 2),
};
