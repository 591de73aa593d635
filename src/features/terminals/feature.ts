import { paginateItems } from "../../contract/pagination/paginate.ts";
import type { Feature } from "../../engine/feature.ts";
import { type TerminalDependencies, TerminalService } from "./terminal-service.ts";
import { TerminalSockets } from "./terminal-sockets.ts";

/** The user's shells in task worktrees, and the takeover that pauses a task's agent. */
export function createTerminalsFeature(deps: TerminalDependencies) {
  const { tasks, views } = deps;
  const terminals = new TerminalService(deps);
  const terminalSockets = new TerminalSockets();
  return {
    webSockets: terminalSockets,
    handlers: {
      "terminal.open": ({ id }) => terminals.takeOverTask(id),
      async "terminal.close"({ id }) {
        await terminals.releaseTask(id);
        return views.toTaskView(tasks.get(id));
      },
      "terminal.list": () => paginateItems(terminals.listTerminals()),
      "terminal.ticket": async ({ id }) => ({
        path: terminalSockets.issueTicket(await terminals.ensureShell(id)),
      }),
    },
    hooks: {
      findPauseHold: (task) => terminals.findTakeoverHold(task),
      isWorktreeInUse: (id) => terminals.hasTerminal(id),
    },
    start: (disposables) => disposables.defer(() => terminals.closeAllTerminals()),
  } satisfies Feature;
}
