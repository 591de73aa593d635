import { TOKEN_SCOPES, type TokenScope } from "../../contract/scopes.ts";
import { type Actor, SYSTEM_ACTOR, USER_ACTOR } from "../../core/task/events.ts";
import type { RunDriver } from "../../engine/runs/run-driver.ts";

/** Who is calling. */
export type Principal =
  | { kind: "anonymous" }
  /** The owner token, a signed-in browser, or a listed Slack member. */
  | { kind: "owner"; via?: "slack" }
  | { kind: "token"; scopes: readonly TokenScope[] }
  | { kind: "run"; driver: RunDriver };

export const ANONYMOUS_PRINCIPAL: Principal = { kind: "anonymous" };
export const OWNER_PRINCIPAL: Principal = { kind: "owner" };
export const SLACK_PRINCIPAL: Principal = { kind: "owner", via: "slack" };

/** Returns the principal for an MCP assistant, which is limited to the token scopes even if it has the owner token. */
export function toAssistantPrincipal(principal: Principal): Principal {
  return principal.kind === "owner" ? { kind: "token", scopes: TOKEN_SCOPES } : principal;
}

/** Returns the actor that task events record for `principal`. */
export function getActor(principal: Principal): Actor {
  switch (principal.kind) {
    case "token":
      return { kind: "person", via: "token" };
    case "run": {
      const { agent, id } = principal.driver.scope.run;
      return { kind: "agent", name: agent, run: id };
    }
    case "owner":
      return principal.via ? { kind: "person", via: principal.via } : USER_ACTOR;
    case "anonymous":
      return SYSTEM_ACTOR;
  }
}
