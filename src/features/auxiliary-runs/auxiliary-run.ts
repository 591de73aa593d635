/** Executes one auxiliary run through the runner, using a temporary task that is never stored. */

import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { addUsage } from "../../core/budgets/budget.ts";
import { DomainError, getErrorMessage } from "../../core/errors/domain-error.ts";
import { createInitialTask } from "../../core/lifecycle/initial-state.ts";
import { SYSTEM_ACTOR } from "../../core/task/events.ts";
import type { Task } from "../../core/task/task.ts";
import type { Run, Usage } from "../../core/task/task-schemas.ts";
import { getStricterPermission } from "../../core/task/vocabulary.ts";
import { SecretMasker } from "../../core/text/masking.ts";
import { truncateMiddle } from "../../core/text/truncate.ts";
import { SECOND_MS } from "../../core/time/durations.ts";
import type { BudgetService } from "../../engine/budgets/budget-service.ts";
import { UsageMeter } from "../../engine/budgets/usage-meter.ts";
import type { Dispatcher } from "../../engine/dispatch/dispatcher.ts";
import { resolveProject } from "../../engine/projects/projects.ts";
import { evaluateTaskAction } from "../../engine/runs/policy-evaluation.ts";
import { buildRunSpec, type RunSpecDependencies } from "../../engine/runs/run-spec.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import { buildWorkspaceSpec } from "../../engine/workspaces/workspace-spec.ts";
import { getPatchText } from "../../git/diff.ts";
import { getRepository } from "../../git/worktree.ts";
import type { Runner } from "../../runner/runner.ts";
import { listDirectory } from "../../storage/files/disk.ts";
import type { Store } from "../../storage/store.ts";

const AUXILIARY_ID_PREFIX = "aside-";
const METER_INTERVAL_MS = 1000;
const MAX_PATCH_LENGTH = 60_000;

export interface AuxiliaryRunDependencies extends RunSpecDependencies {
  runner: Runner;
  budgets: BudgetService;
  tasks: TaskService;
  dispatcher: Dispatcher;
}

export interface AuxiliaryRunRequest {
  agent: string;
  project: string | null;
  /** The prompt text, or a function that builds the text from the diff of the `about` task. */
  prompt: string | ((patch: string) => string);
  /** The task whose saved commit the run reads. The run's usage is charged to this task. */
  about?: Task;
  signal: AbortSignal;
}

export interface AuxiliaryRunResult {
  text: string;
  usage: Usage | null;
}

function createTemporaryTask(
  deps: Pick<AuxiliaryRunDependencies, "runtime" | "store">,
  { agent, project, about: subjectTask }: AuxiliaryRunRequest,
): Task & { run: Run } {
  const id = AUXILIARY_ID_PREFIX + randomUUID().slice(0, 8);
  const at = deps.runtime.now().toISOString();
  const fields = {
    title: "Reading",
    agent,
    project,
    base: subjectTask?.saved?.commit ?? null,
    environment: subjectTask?.environment ?? null,
    permission: getStricterPermission(subjectTask?.permission ?? "ask", "balanced"),
  };
  const model = deps.store.agents.get(agent)?.model ?? null;
  return {
    ...createInitialTask(id, {
      seq: 1,
      at,
      rev: 1,
      actor: SYSTEM_ACTOR,
      type: "created",
      file: "",
      fields,
      titleIsDerived: false,
    }),
    run: {
      id,
      agent,
      model,
      purpose: "advise",
      startedAt: at,
      confined: null,
      isRemote: false,
      verifying: false,
      stalledSince: null,
    },
  };
}

async function readTaskPatch(store: Store, task: Task | undefined): Promise<string> {
  if (!task?.workspace || !task.saved) return "";
  const { git } = getRepository(buildWorkspaceSpec(store, task).site);
  return truncateMiddle(
    await getPatchText(git, task.workspace.baseCommit, task.saved.commit),
    MAX_PATCH_LENGTH,
  );
}

async function removeRunResources(
  deps: Pick<AuxiliaryRunDependencies, "store" | "agents">,
  id: string,
  projects: string[],
): Promise<void> {
  const { store, agents } = deps;
  for (const directory of [store.home.getWorktreePath(id), agents.getStateDirectory(id)])
    await rm(directory, { recursive: true, force: true });
  for (const name of projects) {
    const { repository, path } = resolveProject(store, name);
    if (!existsSync(path)) continue;
    await repository.withLock(async () => {
      const { git } = repository;
      await git.tryRun(["worktree", "remove", "--force", "--force", store.home.getWorktreePath(id)]);
      const deletions = await git.tryRun([
        "for-each-ref",
        "--format=delete %(refname)",
        `refs/heads/*/${id}/*`,
        `refs/missionctl/${id}`,
      ]);
      if (deletions) await git.run(["update-ref", "--stdin"], { input: `${deletions}\n` });
    });
  }
}

/** Removes the worktrees, state directories and refs of auxiliary runs that a crash interrupted. */
export async function removeStaleAuxiliaryRuns(
  deps: Pick<AuxiliaryRunDependencies, "store" | "agents">,
): Promise<void> {
  const { home, projects } = deps.store;
  for (const id of listDirectory(home.resolvePath("worktrees")).filter((name) =>
    name.startsWith(AUXILIARY_ID_PREFIX),
  ))
    await removeRunResources(deps, id, projects.listNames());
}

export async function executeAuxiliaryRun(
  deps: AuxiliaryRunDependencies,
  request: AuxiliaryRunRequest,
): Promise<AuxiliaryRunResult> {
  const { runtime, runner, store, tasks } = deps;
  const { about: subjectTask, prompt } = request;
  const task = createTemporaryTask(deps, request);
  const { spec, secrets } = buildRunSpec(deps, task, task.run, "");
  const masker = new SecretMasker(secrets);
  const reply: AuxiliaryRunResult = { text: "", usage: null };
  const meter = new UsageMeter(deps, task.run, (entry) => {
    reply.usage = addUsage(reply.usage, entry.usage);
    if (subjectTask) tasks.logEvent(subjectTask.id, { type: "used", ...entry, aside: true });
    deps.dispatcher.scheduleTick();
  });
  let isMessageComplete = false;
  const run = runner.start(
    { ...spec, board: null, setup: null, site: { ...spec.site, inShadow: subjectTask?.workspace?.inShadow } },
    {
      onTranscriptLine(event) {
        if (event.type === "text") reply.text = (isMessageComplete ? "" : reply.text) + event.text;
        isMessageComplete = event.type !== "text";
      },
      // An auxiliary run cannot ask the user, so any action that requires approval is denied.
      onPermission: async (action) => evaluateTaskAction(deps, task, action).verdict === "allow",
      onQuestion: async () => null,
      onActivity() {},
      onDeath() {},
    },
  );
  const timeoutSeconds = store.config.settings["timeouts.silence"];
  const signal = AbortSignal.any([request.signal, AbortSignal.timeout(timeoutSeconds * SECOND_MS)]);
  signal.addEventListener("abort", () => run.abort());
  const stopMetering = runtime.startPolling(METER_INTERVAL_MS, () => meter.recordUsage(run.takeUsage()));
  try {
    signal.throwIfAborted();
    await run.prepare();
    await run.open();
    const text = typeof prompt === "string" ? prompt : prompt(await readTaskPatch(store, subjectTask));
    await run.prompt({ text, files: [] });
    // Prompt again if there is no final message: some agents end their turn when an action is denied.
    if (isMessageComplete || !reply.text.trim())
      await run.prompt({ text: "Give your answer now, from what you have seen.", files: [] });
  } catch (error) {
    request.signal.throwIfAborted();
    throw new DomainError(
      "refused",
      signal.aborted
        ? `${request.agent} did not answer within ${timeoutSeconds} s.`
        : masker.maskText(getErrorMessage(error)),
    );
  } finally {
    await stopMetering();
    meter.recordUsage(run.takeUsage());
    await run.close().catch(() => {});
    await removeRunResources(deps, task.id, task.project ? [task.project] : []);
  }
  return { text: masker.maskText(reply.text).trim(), usage: reply.usage };
}
