import { create } from "zustand";

type OverlayName = "composer" | "palette" | "keys" | "spend" | null;

/** Name of the open app-level dialog, or null if none is open. */
export const useActiveOverlay = create<OverlayName>(() => null);

export function setActiveOverlay(overlay: OverlayName): void {
  useActiveOverlay.setState(overlay, true);
}
