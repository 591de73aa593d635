import { existsSync } from "node:fs";
import type { OperationOutput } from "../../contract/index.ts";
import { getErrorMessage } from "../../core/errors/domain-error.ts";
import { validateReferences } from "../../core/lifecycle/references.ts";
import { pluralize } from "../../core/text/pluralize.ts";
import { resolveProject } from "../../engine/projects/projects.ts";
import { collectKnownNames, type NameSources } from "../../engine/tasks/decision-context.ts";
import { Git } from "../../git/git.ts";
import { getSandboxSupport } from "../../sandbox/bubblewrap.ts";

type DiagnosticCheck = OperationOutput<"doctor">["checks"][number];

/** The first version with `git merge-tree --write-tree`, the newest git feature that the code requires. */
const MIN_GIT_VERSION = "2.38";

async function checkGit(cwd: string): Promise<DiagnosticCheck> {
  const version = /\d+\.\d+(\.\d+)?/.exec((await new Git({ cwd }).tryRun(["--version"])) ?? "")?.[0];
  if (version && version.localeCompare(MIN_GIT_VERSION, "en", { numeric: true }) >= 0)
    return { name: "git", result: "ok", message: version };
  return {
    name: "git",
    result: "error",
    message: `Install git ${MIN_GIT_VERSION} or newer; found ${version ?? "none"}.`,
  };
}

async function checkSandbox({ store }: NameSources): Promise<DiagnosticCheck> {
  const support = await getSandboxSupport();
  const name = "sandbox";
  if (support.bwrap === null)
    return { name, result: "warning", message: `Runs are not confined. ${support.hint}` };
  if (store.config.settings["sandbox.enabled"])
    return { name, result: "ok", message: "Runs are confined with bubblewrap." };
  return {
    name,
    result: "warning",
    message: "Runs are not confined. Run `missionctl config set sandbox.enabled true`.",
  };
}

/**
 * Checks agent health. Presets that are neither configured nor the default produce no warning if at least one agent is
 * ready.
 */
function checkAgents({ agents }: NameSources): DiagnosticCheck[] {
  const allAgents = agents.list();
  const checks = allAgents
    .filter(({ health, file, isDefault }) => health === "ready" || file || isDefault)
    .map(
      ({ name, health, detail, version }): DiagnosticCheck => ({
        name: `agent ${name}`,
        result: health === "ready" ? "ok" : "warning",
        message: detail ?? `Ready${version ? `, version ${version}` : ""}.`,
      }),
    );
  if (allAgents.some(({ health }) => health === "ready")) return checks;
  const message = "None is ready. `missionctl agent list` says how to get each.";
  return [...checks, { name: "agents", result: "warning", message }];
}

function checkProject({ store }: NameSources, project: string): DiagnosticCheck {
  const name = `project ${project}`;
  try {
    const { path, file } = resolveProject(store, project);
    if (existsSync(path)) return { name, result: "ok", message: path };
    return { name, result: "error", message: `${path} does not exist. Mend the path in ${file}.` };
  } catch (error) {
    return { name, result: "error", message: getErrorMessage(error) };
  }
}

/**
 * Reports dangling and cyclic task references. Task files are imported without this validation, so no other code
 * reports them.
 */
function checkLinks(deps: NameSources): DiagnosticCheck[] {
  const names = collectKnownNames(deps);
  return deps.store.queries.listOpenLinks().flatMap(({ id, needs, parent }) => {
    const domainError = validateReferences(id, { needs, parent }, [], names);
    return domainError ? { name: `task ${id}`, result: "warning", message: domainError.message } : [];
  });
}

export async function runDiagnostics(deps: NameSources): Promise<OperationOutput<"doctor">> {
  const { store, agents } = deps;
  await store.syncAllIncrementally();
  agents.invalidateCache();
  const problems = store.listProblems();
  const checks: DiagnosticCheck[] = [
    await checkGit(store.home.root),
    await checkSandbox(deps),
    ...checkAgents(deps),
    ...store.projects.listNames().map((name) => checkProject(deps, name)),
    ...checkLinks(deps),
    problems.length > 0
      ? { name: "record", result: "error", message: `${pluralize(problems.length, "problem")} in its files.` }
      : { name: "record", result: "ok", message: "Every file reads." },
  ];
  return { ok: checks.every((check) => check.result !== "error"), checks, problems };
}
