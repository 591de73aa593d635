/** The app definition for Slack's "From a manifest" setup. The app can read only the channels that it is invited to. */
export const SLACK_MANIFEST = {
  display_information: {
    name: "Mission Control",
    description: "Hand work to agents and answer what they ask.",
  },
  features: {
    bot_user: { display_name: "missionctl", always_online: false },
    app_home: { messages_tab_enabled: true, messages_tab_read_only_enabled: false },
  },
  oauth_config: { scopes: { bot: ["chat:write", "channels:history", "groups:history", "im:history"] } },
  settings: {
    socket_mode_enabled: true,
    interactivity: { is_enabled: true },
    event_subscriptions: { bot_events: ["message.channels", "message.groups", "message.im"] },
  },
};
