import { createStore } from "zustand/vanilla";
import { createClient } from "../../contract/client.ts";
import type { OperationRoutes } from "../../contract/index.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import { formatApiError } from "../ui/text/format-api-error.ts";

declare const API_ROUTES: OperationRoutes;

const TOKEN_STORAGE_KEY = "missionctl.token";

/** `signInError` is the error from the last failed sign-in with a launch link, or null. */
export const sessionStore = createStore(() => ({
  token: localStorage.getItem(TOKEN_STORAGE_KEY),
  signInError: null as string | null,
}));

addEventListener("storage", () => sessionStore.setState({ token: localStorage.getItem(TOKEN_STORAGE_KEY) }));

export const apiClient = createClient({
  url: location.origin,
  routes: API_ROUTES,
  source: "board",
  getToken: () => sessionStore.getState().token,
});

export function signOutIfUnauthorized(error: unknown): void {
  if (error instanceof DomainError && error.code === "unauthorized") sessionStore.setState({ token: null });
}

export async function signInFromLink(): Promise<void> {
  const code = new URLSearchParams(location.hash.slice(1)).get("code");
  if (!code) return;
  history.replaceState(null, "", location.pathname + location.search);
  try {
    const { token } = await apiClient.call("session.trade", { code });
    localStorage.setItem(TOKEN_STORAGE_KEY, token);
    sessionStore.setState({ token, signInError: null });
  } catch (error) {
    sessionStore.setState({ signInError: formatApiError(error) });
  }
}
