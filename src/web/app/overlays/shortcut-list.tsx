import { NAVIGATION_SCREENS } from "../../navigation/screens.ts";
import { ShortcutKeys } from "../../ui/keyboard-shortcuts.tsx";

const SHORTCUT_GROUPS: Record<string, [string, string][]> = {
  Anywhere: [
    ["New task", "C"],
    ["Search or command", "Mod K"],
    ...NAVIGATION_SCREENS.map(({ label, key }): [string, string] => [
      `Go to ${label}`,
      `G ${key.toUpperCase()}`,
    ]),
    ["Undo, while a notice offers it", "Z"],
    ["Close", "Esc"],
  ],
  "Task panel": [
    ["Its tabs, in order", "1–6"],
    ["Write a message", "R"],
    ["Send it", "↵"],
    ["Send now, breaking off the turn", "Mod ↵"],
    ["Post an update", "Alt ↵"],
  ],
  Board: [
    ["Search the board", "/"],
    ["Move between cards", "← ↑ ↓ →"],
    ["Open", "↵"],
    ["Lift, then drop", "Space"],
    ["Select", "X"],
    ["Select its whole column", "Mod A"],
    ["Start", "S"],
    ["Next stage", "N"],
    ["Cycle priority", "P"],
    ["Move to, and other actions", "M"],
    ["Archive", "E"],
    ["Delete", "Del"],
  ],
  Review: [
    ["Next, previous task", "J K"],
    ["Delivery, changes, run log, advisors", "E D L V"],
    ["Start a preview", "P"],
    ["Score, and go to the next dimension", "1–5"],
    ["Skip a dimension, go back", "0 ⌫"],
    ["Write the comment", "F"],
    ["Accept, accept and merge, return", "A M R"],
    ["The suggested action", "Mod ↵"],
    ["Open the task", "O"],
  ],
  Diff: [
    ["Move between lines and sides", "← ↑ ↓ →"],
    ["Comment on the line, or unfold", "↵"],
    ["Next change", "N"],
    ["Previous, next file", "[ ]"],
    ["Fold the file and go on", "X"],
    ["File tree, split view", "T S"],
    ["Since my last review", "U"],
  ],
  Inbox: [
    ["Next, previous", "J K"],
    ["Allow, approve, accept or retry", "A"],
    ["Deny or dismiss", "D"],
    ["Choose an answer", "1–8"],
    ["Write an answer", "R"],
  ],
};

export function ShortcutList() {
  return (
    <div className="gap-10 sm:columns-2">
      {Object.entries(SHORTCUT_GROUPS).map(([title, shortcuts]) => (
        <div key={title} className="mb-4 break-inside-avoid">
          <h3 className="mb-1 font-medium text-faint text-xs">{title}</h3>
          <dl>
            {shortcuts.map(([description, key]) => (
              <div key={description} className="flex items-center justify-between gap-3 py-0.5">
                <dt>{description}</dt>
                <dd className="text-soft">
                  <ShortcutKeys keys={key} />
                </dd>
              </div>
            ))}
          </dl>
        </div>
      ))}
    </div>
  );
}
