import { apiClient, sessionStore } from "../api/session.ts";
import { parseBoardView } from "../navigation/parse-board-view.ts";
import { LIST_PAGE_SIZE } from "../ui/lists/page-size.ts";

/** Operations whose results the application shell displays on every screen. */
const SHELL_OPERATIONS = ["status", "config.show", "project.list", "agent.list"] as const;

/** Discards a failed prefetch. The screen that needs the data repeats the request and displays the error. */
const ignoreError = () => undefined;

async function fetchBoard() {
  const { hideEmpty: _, ...scope } = parseBoardView(location.search);
  return { scope, columns: await apiClient.call("board.show", { ...scope, limit: LIST_PAGE_SIZE }) };
}

export async function fetchInitialData() {
  if (!sessionStore.getState().token) return null;
  const showsBoard = /^\/($|board\b)/.test(location.pathname);
  const [board, ...shell] = await Promise.all([
    showsBoard ? fetchBoard().catch(ignoreError) : undefined,
    ...SHELL_OPERATIONS.map(async (name) => ({
      name,
      response: await apiClient.call(name, {}).catch(ignoreError),
    })),
  ]);
  return { board, shell };
}

export type InitialData = Awaited<ReturnType<typeof fetchInitialData>>;
