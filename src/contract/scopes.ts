/** The scopes of named tokens. A named token cannot call an operation that is missing from `OPERATIONS_BY_SCOPE`. */

export const TOKEN_SCOPES = ["read", "write", "run"] as const;
export type TokenScope = (typeof TOKEN_SCOPES)[number];

export const TOKEN_SCOPE_LABELS: Record<TokenScope, string> = {
  read: "See tasks, missions, chats, diffs and asks",
  write: "Create and edit tasks and missions",
  run: "Start, stop and message agents",
};

const OPERATIONS_BY_SCOPE = {
  read: [
    ...([
      "status",
      "spend",
      "board.show",
      "board.cards",
      "board.status",
      "board.facets",
      "ask.list",
    ] as const),
    ...(["task.list", "task.similar", "task.show", "task.wait", "task.log", "task.timeline"] as const),
    ...(["task.diff", "task.runs", "project.list", "agent.list", "export"] as const),
    ...(["mission.list", "mission.show", "mission.plan", "mission.timeline", "search"] as const),
  ],
  write: ["task.add", "task.edit", "mission.add"],
  run: ["task.start", "task.stop", "task.say", "mission.dispatch"],
} as const satisfies Record<TokenScope, readonly string[]>;

/** `index.ts` checks at compile time that the contract defines each of these operations. */
export type ScopedOperationName = (typeof OPERATIONS_BY_SCOPE)[TokenScope][number];

export function findRequiredScope(operationName: string): TokenScope | undefined {
  return TOKEN_SCOPES.find((scope) => OPERATIONS_BY_SCOPE[scope].some((name) => name === operationName));
}
