import type { Feature } from "../../engine/feature.ts";
import { analyzeBrief, type BriefReadingDependencies } from "./brief-analysis.ts";

/** Reports how a brief would be interpreted, without starting a task. */
export function createBriefReadingFeature(deps: BriefReadingDependencies) {
  return {
    handlers: { "brief.read": (input, { signal }) => analyzeBrief(deps, input, signal()) },
  } satisfies Feature;
}
