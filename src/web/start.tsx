import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { navigate } from "wouter/use-browser-location";
import { createQueryOptions, queryClient } from "./api/queries.ts";
import { signInFromLink } from "./api/session.ts";
import { App } from "./app/app.tsx";
import type { InitialData } from "./app/initial-data.ts";
import { registerServiceWorker } from "./notifications/register-service-worker.ts";
import { cacheBoardData } from "./screens/board/board-queries.ts";
import "./app/clipboard-polyfill.ts";

/**
 * Redirects to `/welcome` if the home has no tasks and lacks either a project or a ready agent, otherwise to `/board`.
 */
function redirectFromRoot(board: NonNullable<InitialData>["board"]): void {
  const projects = queryClient.getQueryData(createQueryOptions("project.list", {}).queryKey);
  const agents = queryClient.getQueryData(createQueryOptions("agent.list", {}).queryKey);
  const hasNoTask = board && Object.values(board.columns).every(({ total }) => total === 0);
  const needsSetup = projects?.total === 0 || agents?.items.every(({ health }) => health !== "ready");
  navigate(hasNoTask && needsSetup ? "/welcome" : `/board${location.search}`, { replace: true });
}

/**
 * Seeds the query cache with `firstScreenData` and mounts the app, so that the first screen is complete on its first
 * render.
 */
export function startApp(firstScreenData: InitialData): void {
  for (const { name, response } of firstScreenData?.shell ?? [])
    queryClient.setQueryData([name, {}], response);
  if (firstScreenData?.board) cacheBoardData(firstScreenData.board);
  if (firstScreenData && location.pathname === "/") redirectFromRoot(firstScreenData.board);

  addEventListener("hashchange", signInFromLink);
  if (matchMedia("(display-mode: standalone)").matches) registerServiceWorker().catch(() => undefined);

  createRoot(document.getElementById("root") as HTMLElement).render(
    <StrictMode>
      <QueryClientProvider client={queryClient}>
        <App />
      </QueryClientProvider>
    </StrictMode>,
  );
}
