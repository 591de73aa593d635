import { create } from "zustand";
import type { LineAnchor } from "../feedback/review-draft.ts";

export type DiffLocation = { id: string; path: string; anchor?: LineAnchor };

/**
 * Location that another component has requested a task's diff to scroll to. `DiffList` consumes the request as soon as
 * it is mounted.
 */
export const useRequestedDiffLocation = create<DiffLocation | null>(() => null);

export function requestDiffLocation(diffLocation: DiffLocation | null): void {
  useRequestedDiffLocation.setState(diffLocation, true);
}
