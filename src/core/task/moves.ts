import type { BoardColumnId, TaskStatus } from "./vocabulary.ts";

/** The status that is requested when a card is dropped on each column. */
export const STATUS_BY_COLUMN: Record<BoardColumnId, TaskStatus> = {
  backlog: "backlog",
  working: "queued",
  "needs-you": "waiting",
  review: "review",
  done: "done",
};

export type MoveCommand = "start" | "stop" | "reopen" | "retry" | "return" | "accept" | "cancel";

/** Returns the command that changes the status `from` to `to` for a drag or a file edit, or null if no command does. */
export function findMoveCommand(from: TaskStatus, to: TaskStatus): MoveCommand | null {
  switch (to) {
    case "backlog":
      return from === "done" || from === "cancelled" ? "reopen" : "stop";
    case "queued":
    case "active":
      if (from === "review") return "return";
      return from === "waiting" ? "retry" : "start";
    case "done":
      return "accept";
    case "cancelled":
      return "cancel";
    default:
      return null;
  }
}
