import { z } from "zod";
import type { ParsedOperationInput } from "../../contract/index.ts";
import {
  type ChannelName,
  type ChannelView,
  NOTIFICATION_CHANNELS,
} from "../../contract/views/notifications.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import { ASK_KINDS } from "../../core/task/vocabulary.ts";
import type { ChangeFeed } from "../../engine/events/change-feed.ts";
import type { Runtime } from "../../engine/runtime/runtime.ts";
import { generateSigningSecret, validateEndpoint } from "../../integrations/notifications/send.ts";
import { ConnectionFile } from "../../storage/credentials/connection-file.ts";
import type { Store } from "../../storage/store.ts";

const storedChannelSchema = z.object({
  url: z.url(),
  token: z.string().nullable(),
  kinds: z.array(z.enum(ASK_KINDS)),
  since: z.string(),
});
export type NotificationChannel = z.infer<typeof storedChannelSchema> & { channel: ChannelName };

interface Dependencies {
  runtime: Runtime;
  feed: ChangeFeed;
  store: Store;
}

export function toChannelView({ channel, url, kinds, since }: NotificationChannel): ChannelView {
  return { channel, host: new URL(url).host, kinds, since };
}

/** Stores the notification destinations, at most one channel of each kind. */
export class NotificationChannels {
  private readonly deps: Dependencies;

  constructor(deps: Dependencies) {
    this.deps = deps;
  }

  list(): NotificationChannel[] {
    return NOTIFICATION_CHANNELS.flatMap((channel) => this.find(channel) ?? []);
  }

  find(channel: ChannelName): NotificationChannel | null {
    const stored = this.getFile(channel).read();
    return stored && { ...stored, channel };
  }

  get(channel: ChannelName): NotificationChannel {
    const config = this.find(channel);
    if (config) return config;
    const command = channel === "slack-app" ? "slack connect" : `notify set ${channel} URL`;
    throw new DomainError(
      "not_found",
      `${channel} is not set up. Do that in Settings, or with \`missionctl ${command}\`.`,
    );
  }

  /** Creates or updates a channel. The stored token is discarded when `url` changes. */
  set({ channel, ...input }: ParsedOperationInput<"notify.set">) {
    const previous = input.url ? this.find(channel) : this.get(channel);
    const url = input.url ?? previous?.url ?? "";
    const previousToken = url === previous?.url ? previous.token : null;
    const secret = channel === "webhook" && !input.token && !previousToken ? generateSigningSecret() : null;
    const token = input.token ?? previousToken ?? secret;
    if (channel !== "slack-app") validateEndpoint(channel, { url, token });
    const kinds = ASK_KINDS.filter((kind) => (input.kinds ?? previous?.kinds ?? ASK_KINDS).includes(kind));
    const since = this.deps.runtime.now().toISOString();
    this.getFile(channel).write({ url, token, kinds, since });
    this.deps.feed.invalidateQueries("notify.list");
    return { ...toChannelView(this.get(channel)), secret };
  }

  remove(channel: ChannelName): void {
    this.getFile(channel).write(null);
    this.deps.feed.invalidateQueries("notify.list");
  }

  private getFile(channel: ChannelName) {
    return new ConnectionFile(this.deps.store.home, `notify-${channel}`, storedChannelSchema);
  }
}
