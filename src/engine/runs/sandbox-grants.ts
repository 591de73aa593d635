/** Computes the paths that the sandbox must grant for an action, and caveats for the parts that would still fail. */
import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { CREDENTIAL_PATHS, SANDBOX_GIT_WARNINGS } from "../../core/agents/sandbox-restrictions.ts";
import type { PolicyDecision } from "../../core/policy/types.ts";
import type { Task } from "../../core/task/task.ts";
import { findNearestExistingPath, isWithinDirectory } from "../../sandbox/bubblewrap.ts";
import { resolveRealPath } from "../../sandbox/resolve-path.ts";
import type { Store } from "../../storage/store.ts";
import { buildWorkspaceSpec } from "../workspaces/workspace-spec.ts";

interface SandboxGrants {
  opens: string[];
  caveats: string[];
}

const NO_GRANTS: SandboxGrants = { opens: [], caveats: [] };

function isWithinAny(path: string, directories: string[]): boolean {
  return directories.some((directory) => isWithinDirectory(path, directory));
}

function listCredentialLocations(): { path: string; programs: string[] }[] {
  return Object.entries(CREDENTIAL_PATHS).flatMap(([name, programs]) => {
    const path = join(homedir(), name);
    return existsSync(path) ? { path: realpathSync(path), programs } : [];
  });
}

/** Matches by word prefix: `npm ci` matches the name `npm`, and `git fetch` matches the name `git fetch`. */
function usesAnyProgram({ programs }: PolicyDecision, names: string[]): boolean {
  return programs.some((program) => names.some((name) => `${program} `.startsWith(`${name} `)));
}

function computeLocalGrants(store: Store, task: Task, evaluation: PolicyDecision): SandboxGrants {
  const { sandbox, site: worktreeConfig } = buildWorkspaceSpec(store, task);
  if (!sandbox) return NO_GRANTS;
  const grantedPaths = sandbox.opened.map(resolveRealPath);
  const credentialLocations = listCredentialLocations();
  const credentialPaths = credentialLocations.map(({ path }) => path);
  // Granting a credential path or one of its ancestors does not make the credential path writable.
  const isWritable = (path: string) =>
    grantedPaths.some(
      (directory) =>
        isWithinDirectory(path, directory) &&
        (!isWithinAny(path, credentialPaths) ||
          (isWithinAny(directory, credentialPaths) && !credentialPaths.includes(directory))),
    );
  const writePaths = [...new Set(evaluation.writesOutside.map(findNearestExistingPath))].filter(
    (path) => !isWithinDirectory(path, "/dev") && !isWritable(path),
  );
  const deniedWritePaths = writePaths.filter(
    (path) =>
      path === "/" ||
      credentialPaths.includes(path) ||
      isWithinAny(path, [sandbox.home, join(worktreeConfig.projectPath, ".git")]),
  );
  const requiredCredentialPaths = credentialLocations
    .filter(
      ({ path, programs }) =>
        usesAnyProgram(evaluation, programs) ||
        evaluation.readsOutside.some((readPath) => isWithinDirectory(readPath, path)),
    )
    .map(({ path }) => path)
    .filter((path) => !grantedPaths.includes(path));
  const deniedReadPaths = evaluation.readsOutside.filter((path) => isWithinDirectory(path, sandbox.home));
  const caveats = [
    deniedWritePaths.length > 0 &&
      `The sandbox never opens ${deniedWritePaths.join(", ")} for writing, so that write will fail.`,
    deniedReadPaths.length > 0 &&
      "The sandbox hides the rest of the Mission Control home, so that read will fail.",
    writePaths.includes("/tmp") && "Its /tmp is the sandbox's own, and is emptied when the run ends.",
    requiredCredentialPaths.length > 0 && "It needs your sign-ins, which are opened for reading only.",
  ];
  return {
    opens: [
      ...writePaths.filter((path) => path !== "/tmp" && !deniedWritePaths.includes(path)),
      ...requiredCredentialPaths,
    ],
    caveats: caveats.filter((caveat) => caveat !== false),
  };
}

export function computeSandboxGrants(store: Store, task: Task, evaluation: PolicyDecision): SandboxGrants {
  const { verdict, writesOutside, readsOutside, programs } = evaluation;
  const mayNeedGrants = [...writesOutside, ...readsOutside, ...programs].length > 0;
  if (!task.run?.confined || verdict === "deny" || !mayNeedGrants) return NO_GRANTS;
  const gitCaveats = [...new Set(programs.flatMap((program) => SANDBOX_GIT_WARNINGS[program] ?? []))];
  if (!task.run.isRemote) {
    const { opens, caveats } = computeLocalGrants(store, task, evaluation);
    return { opens, caveats: [...caveats, ...gitCaveats] };
  }
  const isBlocked =
    writesOutside.some((path) => !isWithinDirectory(path, "/dev")) ||
    usesAnyProgram(evaluation, Object.values(CREDENTIAL_PATHS).flat());
  return {
    opens: [],
    caveats: [
      ...(isBlocked ? ["On a worker, the sandbox opens only the project's writable paths."] : []),
      ...gitCaveats,
    ],
  };
}
