import type { Feature } from "../../engine/feature.ts";
import { AuxiliaryRuns, type AuxiliaryRunsDependencies } from "./auxiliary-runs.ts";

/** Model calls that other features make outside a task's run. */
export function createAuxiliaryRunsFeature(deps: AuxiliaryRunsDependencies) {
  const auxiliaryRuns = new AuxiliaryRuns(deps);
  return {
    services: { auxiliaryRuns },
    hooks: {
      countOccupiedSlots: () => auxiliaryRuns.countOccupiedSlots(),
      claimSlots: (freeSlotCount) => auxiliaryRuns.admitWaitingRuns(freeSlotCount),
    },
    start: (disposables) => auxiliaryRuns.start(disposables),
  } satisfies Feature;
}
