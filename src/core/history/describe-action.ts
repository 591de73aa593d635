import type { Action } from "../task/action.ts";

/** Returns a one-line description of `action`, such as "Run npm test", for a card, the timeline or a prompt. */
export function describeAction(action: Action): string {
  switch (action.kind) {
    case "read":
      return `Read ${action.paths.join(", ") || "files"}`;
    case "edit":
      return `Edit ${action.paths.join(", ") || "files"}`;
    case "execute":
      return `Run ${action.command}`;
    case "fetch":
      return `Fetch ${action.target}`;
    case "push":
      return `Push ${action.branch} to ${action.remote}`;
    case "other":
      return `Use ${action.title}`;
  }
}
