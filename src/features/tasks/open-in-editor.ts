import { spawn } from "node:child_process";
import { once } from "node:events";
import { DomainError } from "../../core/errors/domain-error.ts";
import { findOnPath, getInheritedVariables } from "../../sandbox/environment.ts";

/** Only GUI editors are listed, because the server has no terminal for a terminal-based editor. */
const KNOWN_EDITORS = ["cursor", "code", "windsurf", "zed", "codium", "subl", "idea"];
const EDITOR_HINT = "Name yours with `missionctl config set editor COMMAND`.";
const LAUNCH_TIMEOUT_MS = 700;

/**
 * Opens `path` in `configuredEditor`, or else in the first of `KNOWN_EDITORS` on the PATH. Returns the editor command.
 */
export async function openInEditor(configuredEditor: string | null, path: string): Promise<string> {
  const editor = configuredEditor ?? KNOWN_EDITORS.find(findOnPath);
  if (!editor) throw new DomainError("refused", `No editor was found to open ${path}. ${EDITOR_HINT}`);
  // The setting is a shell command, like `$EDITOR`. `path` is passed as a positional argument and is never
  // interpolated.
  const child = spawn("sh", ["-c", `${editor} "$1"`, "sh", path], {
    env: getInheritedVariables(),
    stdio: "ignore",
    detached: true,
  });
  child.unref();
  const signal = AbortSignal.timeout(LAUNCH_TIMEOUT_MS);
  const [exitCode] = await once(child, "exit", { signal }).catch(() => [signal.aborted ? 0 : 127]);
  if (exitCode !== 0)
    throw new DomainError("refused", `\`${editor}\` failed with code ${exitCode} on ${path}. ${EDITOR_HINT}`);
  return editor;
}
