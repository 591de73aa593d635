/** The terminal renderer of each operation's output. */
import type { OperationName } from "../../contract/index.ts";
import type { TaskView } from "../../contract/views/tasks.ts";
import { ACTIVITY_RENDERERS } from "./activity.ts";
import { AGENT_PROFILE_RENDERERS } from "./agent-profile.ts";
import { AGENT_RENDERERS } from "./agents.ts";
import { BOARD_RENDERERS } from "./board.ts";
import { BROWSER_RENDERERS } from "./browser.ts";
import { COMMON_RENDERERS } from "./common.ts";
import { EXPERIMENT_RENDERERS } from "./experiments.ts";
import { FLEET_RENDERERS } from "./fleets.ts";
import { HEARTBEAT_RENDERERS } from "./heartbeats.ts";
import { INBOX_RENDERERS } from "./inbox.ts";
import { LEARNING_RENDERERS } from "./learning.ts";
import { MENTION_RENDERERS } from "./mentions.ts";
import { MERGE_RENDERERS } from "./merge.ts";
import { MISSION_RENDERERS } from "./missions.ts";
import { NOTIFICATION_RENDERERS } from "./notifications.ts";
import { PHONE_RENDERERS } from "./phone.ts";
import { PLANNER_RENDERERS } from "./planner.ts";
import { PROJECT_RENDERERS } from "./projects.ts";
import { PULL_REQUEST_RENDERERS } from "./pull-requests.ts";
import type { OutputRenderer, OutputRenderers } from "./renderers.ts";
import { REVIEW_RENDERERS } from "./review.ts";
import { formatServerStatus, SCHEDULE_RENDERERS } from "./schedules.ts";
import { SEARCH_RENDERERS } from "./search.ts";
import { SERVER_RENDERERS } from "./server.ts";
import { formatRemovedMessage } from "./table.ts";
import { formatTaskSummary } from "./tasks.ts";
import { TEAM_RENDERERS } from "./teams.ts";
import { TOKEN_RENDERERS } from "./token.ts";
import { TRANSFER_RENDERERS } from "./transfer.ts";
import { WORKER_RENDERERS } from "./workers.ts";

export const OUTPUT_RENDERERS: OutputRenderers = {
  status: formatServerStatus,
  "schedule.remove": formatRemovedMessage,
  ...COMMON_RENDERERS,
  ...SERVER_RENDERERS,
  ...BOARD_RENDERERS,
  ...PROJECT_RENDERERS,
  ...AGENT_RENDERERS,
  ...SCHEDULE_RENDERERS,
  ...REVIEW_RENDERERS,
  ...MERGE_RENDERERS,
  ...LEARNING_RENDERERS,
  ...MISSION_RENDERERS,
  ...FLEET_RENDERERS,
  ...WORKER_RENDERERS,
  ...INBOX_RENDERERS,
  ...AGENT_PROFILE_RENDERERS,
  ...TEAM_RENDERERS,
  ...MENTION_RENDERERS,
  ...HEARTBEAT_RENDERERS,
  ...PLANNER_RENDERERS,
  ...SEARCH_RENDERERS,
  ...ACTIVITY_RENDERERS,
  ...TRANSFER_RENDERERS,
  ...TOKEN_RENDERERS,
  ...BROWSER_RENDERERS,
  ...PULL_REQUEST_RENDERERS,
  ...NOTIFICATION_RENDERERS,
  ...PHONE_RENDERERS,
  ...EXPERIMENT_RENDERERS,
};

/** An operation without a renderer returns the changed task, which is formatted with `formatTaskSummary`. */
export function formatOperationOutput(name: OperationName, output: unknown, input: object): string {
  const render = OUTPUT_RENDERERS[name] as OutputRenderer | undefined;
  return render ? render(output, input) : formatTaskSummary(output as TaskView);
}
