/**
 * Alerts the user to open asks while the board is in the background. This module is in the initial bundle and must stay
 * small.
 */
import { useEffect } from "react";
import { create } from "zustand";
import { persist } from "zustand/middleware";

const STORAGE_KEY = "missionctl.alerts";

/** Whether browser notifications are enabled. Shared between tabs through `localStorage`. */
export const useAlertSettings = create(persist(() => ({ isOn: false }), { name: STORAGE_KEY }));

addEventListener("storage", ({ key }) => key === STORAGE_KEY && useAlertSettings.persist.rehydrate());

/**
 * Updates the favicon and the installed app's badge from `askCount`, and starts browser notifications if they are
 * enabled.
 */
export function useAskAlerts(askCount: number | undefined): void {
  useEffect(() => {
    document.querySelector("link[rel=icon]")?.setAttribute("href", askCount ? "/icon-asks.svg" : "/icon.svg");
    navigator.setAppBadge?.(askCount ?? 0).catch(() => undefined);
  }, [askCount]);

  const isOn = useAlertSettings((settings) => settings.isOn);
  useEffect(() => {
    if (!isOn) return;
    const abortController = new AbortController();
    import("./browser-notifications.ts")
      .then(({ startAskNotifications }) => startAskNotifications(abortController.signal))
      .catch(() => undefined);
    return () => abortController.abort();
  }, [isOn]);
}
