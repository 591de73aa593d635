import { describeAction } from "../../../core/history/describe-action.ts";
import type { Action } from "../../../core/task/action.ts";
import type { Ask } from "../../../core/task/task-schemas.ts";
import { EscapedTextBlock, escapeInvisibleCharacters, toSingleLine } from "../../ui/text/escaped-text.tsx";
import { MessageText } from "../../ui/text/message-text.tsx";
import { EditDiffList } from "../diff/edit-diff-list.tsx";

function RequestedAction({ action }: { action: Action }) {
  if (action.kind === "execute") {
    return (
      <>
        <EscapedTextBlock text={action.command} />
        {action.cwd && (
          <p className="-mt-1 wrap-anywhere font-mono text-2xs text-faint">in {toSingleLine(action.cwd)}</p>
        )}
      </>
    );
  }
  return (
    <>
      <p className="wrap-anywhere font-medium">{toSingleLine(describeAction(action))}</p>
      {action.kind === "edit" && <EditDiffList edits={action.edits} />}
      {action.kind === "other" && action.detail && <EscapedTextBlock text={action.detail} />}
    </>
  );
}

export function PermissionDetail({ ask, action }: { ask: Ask; action: Action }) {
  return (
    <>
      <RequestedAction action={action} />
      {ask.detail && (
        <p className="text-soft">
          <MessageText text={escapeInvisibleCharacters(ask.detail)} />
        </p>
      )}
      {ask.opens && ask.opens.length > 0 && (
        <div className="grid gap-1 text-soft">
          Allowing this also opens these in its sandbox, until this run ends:
          <EscapedTextBlock text={ask.opens.join("\n")} />
        </div>
      )}
    </>
  );
}
