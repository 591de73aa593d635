import { X } from "lucide-react";
import { useState } from "react";
import type { ChannelName, ChannelView } from "../../../../contract/views/notifications.ts";
import { ASK_KINDS } from "../../../../core/task/vocabulary.ts";
import { useApi } from "../../../api/queries.ts";
import { QueryBoundary } from "../../../api/query-boundary.tsx";
import { sendCommand, useCommandSender } from "../../../api/send-command.ts";
import { useAlertSettings } from "../../../notifications/ask-alerts.ts";
import { consumeNewAsks } from "../../../notifications/browser-notifications.ts";
import { Button, IconButton } from "../../../ui/controls/button.tsx";
import { Switch } from "../../../ui/forms/field.tsx";
import { PageSection, SettingRow } from "../../../ui/layout/page-section.tsx";
import { requestConfirmation } from "../../../ui/overlays/confirmation-dialog.tsx";
import { showErrorToast, showToast } from "../../../ui/overlays/toast.tsx";
import { DeliveryLog } from "./delivery-log.tsx";
import {
  ASK_KIND_LABELS,
  CHANNEL_LABELS,
  NotificationChannelDialog,
} from "./notification-channel-dialog.tsx";

async function setAlertsEnabled(isOn: boolean): Promise<void> {
  if (isOn && (await Notification.requestPermission()) !== "granted") {
    return showErrorToast(
      "This browser blocks notifications from the board. Allow them in its site settings.",
    );
  }
  // Marks the asks that are already open as notified, so that only later asks trigger notifications.
  if (isOn) await consumeNewAsks().catch(() => undefined);
  useAlertSettings.setState({ isOn });
}

function BrowserNotificationSection() {
  const isOn = useAlertSettings((settings) => settings.isOn);
  const isSupported = "Notification" in window && "serviceWorker" in navigator;
  const hint = isSupported
    ? "While the board is open but not in front. The tab shows the count either way."
    : "This browser offers them only over HTTPS, and an iPhone only to the installed app.";
  return (
    <PageSection title="This browser">
      <SettingRow label="Browser notifications" hint={hint}>
        <Switch
          hideLabel
          label="Browser notifications"
          isDisabled={!isSupported}
          isOn={isOn && Notification.permission === "granted"}
          onChange={setAlertsEnabled}
        />
      </SettingRow>
    </PageSection>
  );
}

function formatChannelSummary({ host, kinds }: ChannelView): string {
  const kindsLabel =
    kinds.length === ASK_KINDS.length ? "Every ask" : kinds.map((kind) => ASK_KIND_LABELS[kind]).join(", ");
  return `${kindsLabel || "Nothing"}, to ${host}`;
}

function ChannelRow({ channel, saved }: { channel: ChannelName; saved?: ChannelView }) {
  const { label, description } = CHANNEL_LABELS[channel];
  const [isEditing, setEditing] = useState(false);
  const testSender = useCommandSender();

  async function testChannel() {
    const delivery = await testSender.send("notify.test", { channel });
    if (delivery?.error) showErrorToast(delivery.error);
    else if (delivery) showToast(`A test went to ${label}.`);
  }

  async function removeChannel() {
    const body = "Its address and secrets are forgotten.";
    if (await requestConfirmation({ title: `Remove ${label}?`, body, confirmLabel: "Remove", danger: true }))
      await sendCommand("notify.remove", { channel });
  }

  return (
    <SettingRow label={label} hint={testSender.error ?? (saved ? formatChannelSummary(saved) : description)}>
      <div className="flex gap-1.5">
        {saved && (
          <Button aria-label={`Test ${label}`} isPending={testSender.pending !== null} onPress={testChannel}>
            Test
          </Button>
        )}
        <Button aria-label={`${saved ? "Edit" : "Set up"} ${label}`} onPress={() => setEditing(true)}>
          {saved ? "Edit" : "Set up"}
        </Button>
        {saved && <IconButton icon={X} label={`Remove ${label}`} onPress={removeChannel} />}
      </div>
      {isEditing && (
        <NotificationChannelDialog channel={channel} saved={saved} onClose={() => setEditing(false)} />
      )}
    </SettingRow>
  );
}

export function NotificationSettings() {
  return (
    <>
      <BrowserNotificationSection />
      <PageSection title="Channels">
        <QueryBoundary query={useApi("notify.list", {})}>
          {({ items }) =>
            (Object.keys(CHANNEL_LABELS) as ChannelName[]).map((channel) => {
              const saved = items.find((item) => item.channel === channel);
              return (
                (saved || channel !== "slack-app") && (
                  <ChannelRow key={channel} channel={channel} saved={saved} />
                )
              );
            })
          }
        </QueryBoundary>
      </PageSection>
      <DeliveryLog />
    </>
  );
}
