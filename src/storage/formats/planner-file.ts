/** Format of a planner file, which is named after its project. The body contains goals in addition to the missions. */
import { APPROVAL_MODES, type ApprovalMode, MIN_PLANNER_INTERVAL_MINUTES } from "../../core/task/planning.ts";
import type { FrontmatterFormat } from "./frontmatter.ts";
import * as values from "./value-readers.ts";

export interface PlannerFrontmatter {
  scheduled: boolean;
  interval: number;
  autoDispatch: boolean;
  approval: ApprovalMode;
  agent: string | null;
}

function readInterval(raw: unknown): number {
  const minutes = values.readCount(raw);
  if (minutes < MIN_PLANNER_INTERVAL_MINUTES)
    throw new Error(`it is in minutes, and ${MIN_PLANNER_INTERVAL_MINUTES} at least.`);
  return minutes;
}

export const plannerFormat: FrontmatterFormat<PlannerFrontmatter> = {
  defaults: { scheduled: false, interval: 60, autoDispatch: false, approval: "manual", agent: null },
  fields: {
    scheduled: { read: values.readBoolean },
    interval: { read: readInterval },
    autoDispatch: { read: values.readBoolean },
    approval: {
      read: values.createEnumReader(APPROVAL_MODES, { safe: ["safe autonomy"], founder: ["founder edge"] }),
    },
    agent: { read: values.readName },
  },
};
