/** Decides whether a run may perform an action, using an existing grant, the policy, or an ask to the user. */

import { describeAction } from "../../core/history/describe-action.ts";
import { type Action, getActionKey } from "../../core/task/action.ts";
import type { Ask } from "../../core/task/task-schemas.ts";
import type { RunScope } from "./run-scope.ts";

type PermissionDecision =
  { allowed: true } | { allowed: false; reason: string } | { allowed: null; ask: Ask };

function recordDecision(
  scope: RunScope,
  action: Action,
  allowed: boolean,
  reason: string,
  grant?: string,
): void {
  // Omit edit contents: the transcript stores them, and the timeline needs only the paths.
  const compactAction = action.kind === "edit" ? { ...action, edits: [] } : action;
  scope.reportEvent(
    scope.masker.maskData({
      type: "decided",
      action: compactAction,
      allowed,
      reason,
      ...(grant && { grant }),
    }),
  );
}

/** Consumes the user's one-time grant for exactly this `action`. Returns false if no such grant exists. */
export function consumeGrant(scope: RunScope, action: Action): boolean {
  const key = getActionKey(scope.masker.maskData(action));
  const grant = scope.getTask().grants.find((candidate) => candidate.key === key);
  if (grant) recordDecision(scope, action, true, "You allowed it.", grant.ask);
  return grant !== undefined;
}

export function decidePermission(scope: RunScope, action: Action): PermissionDecision {
  const { verdict, reason, rule, opens } = scope.evaluateAction(action);
  // An auditor cannot ask the user, so deny the action.
  if (verdict === "ask" && scope.run.purpose === "verify") {
    recordDecision(scope, action, false, "An auditor may only do what needs no permission.");
    return { allowed: false, reason };
  }
  if (verdict !== "deny" && scope.run.purpose !== "verify" && consumeGrant(scope, action))
    return { allowed: true };
  if (verdict !== "ask") {
    recordDecision(scope, action, verdict === "allow", reason);
    const blockedMessage = `The sandbox blocks ${opens.join(", ")}. To let it through, add that to the project's writable paths.`;
    if (opens.length > 0) scope.logEvent({ type: "notice", text: blockedMessage });
    return verdict === "allow" ? { allowed: true } : { allowed: false, reason };
  }
  const optionalFields = {
    ...(rule && rule === scope.masker.maskText(rule) && { rule }),
    ...(opens.length > 0 && { opens }),
  };
  return {
    allowed: null,
    ask: scope.raiseAsk({
      kind: "permission",
      text: describeAction(action),
      detail: reason,
      action,
      ...optionalFields,
    }),
  };
}
