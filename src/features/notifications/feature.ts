import type { AgentRegistry } from "../../agents/registry.ts";
import type { ApiClient } from "../../contract/client.ts";
import { paginateItems } from "../../contract/pagination/paginate.ts";
import type { ChangeFeed } from "../../engine/events/change-feed.ts";
import type { Feature } from "../../engine/feature.ts";
import type { Runtime } from "../../engine/runtime/runtime.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import type { ViewBuilder } from "../../engine/views/view-builder.ts";
import { sendNotification } from "../../integrations/notifications/send.ts";
import { SLACK_MANIFEST } from "../../integrations/slack/manifest.ts";
import type { Store } from "../../storage/store.ts";
import { disconnectSlack, removeChannel, setChannel } from "./channel-commands.ts";
import { NotificationChannels, toChannelView } from "./notification-channels.ts";
import { NotificationOutbox } from "./notification-outbox.ts";
import { SlackApp } from "./slack/slack-app.ts";

interface Dependencies {
  runtime: Runtime;
  feed: ChangeFeed;
  store: Store;
  agents: AgentRegistry;
  tasks: TaskService;
  views: ViewBuilder;
  callAsSlackUser: ApiClient["call"];
}

/** Notifications of asks, and the Slack app. A service is not contacted or loaded until it is configured. */
export function createNotificationsFeature(deps: Dependencies) {
  const { runtime, tasks } = deps;
  const channels = new NotificationChannels(deps);
  const slack = new SlackApp({ ...deps, channels });
  const outbox = new NotificationOutbox({
    ...deps,
    channels,
    send: ({ channel, ...endpoint }, notification, signal) =>
      channel === "slack-app"
        ? slack.postNotification(notification, signal)
        : sendNotification(channel, endpoint, notification, runtime.now(), signal),
  });
  return {
    services: { channels, outbox },
    handlers: {
      "notify.list": () => paginateItems(channels.list().map(toChannelView)),
      "notify.set": (input) => setChannel(channels, input),
      "notify.remove"({ channel }) {
        removeChannel({ channels, outbox, slack }, channel);
        return { channel };
      },
      "notify.test": ({ channel }) => outbox.sendTest(channel),
      "notify.log": (page) => paginateItems(outbox.listNewestFirst(), page),
      "notify.retry": ({ id }) => outbox.retry(id),
      "slack.show": () => slack.getView(),
      "slack.manifest": () => SLACK_MANIFEST,
      async "slack.connect"(input) {
        await slack.connect(input);
        return slack.getView();
      },
      "slack.disconnect"() {
        disconnectSlack({ outbox, slack });
        return slack.getView();
      },
    },
    start(disposables) {
      // Stopped concurrently, because the queue of each may wait on a request that only the other aborts.
      disposables.defer(async () => {
        await Promise.all([outbox.stop(), slack.stop()]);
      });
      disposables.defer(
        tasks.changes.subscribe((change) => {
          slack.updateSettledAskMessages(change);
          outbox.enqueueNewAsks(change);
        }),
      );
      runtime.forEachSafely([slack, outbox], (service) => service.start());
    },
  } satisfies Feature;
}
