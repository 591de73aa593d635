/** The actions of a firing: start a task, dispatch a mission or run a command. Each returns a `FiringResult`. */

import { homedir } from "node:os";
import { getErrorMessage } from "../../core/errors/domain-error.ts";
import { type Firing, pickTemplateFields } from "../../core/schedules/schedule.ts";
import { SYSTEM_ACTOR } from "../../core/task/events.ts";
import { DEFAULT_TASK_FIELDS, type TaskFields } from "../../core/task/task-fields.ts";
import { deriveTitle } from "../../core/task/title.ts";
import { SecretMasker } from "../../core/text/masking.ts";
import { resolveEnvironment, resolveProject } from "../../engine/projects/projects.ts";
import type { Runtime } from "../../engine/runtime/runtime.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import { runShellCommand } from "../../runner/shell.ts";
import { parseTaskBody } from "../../storage/formats/task-body.ts";
import type { Store } from "../../storage/store.ts";
import type { FleetLauncher } from "../fleets/fleet-launcher.ts";
import type { Schedule } from "./schedule.ts";

interface Dependencies {
  runtime: Runtime;
  store: Store;
}

type FiringResult = Pick<Firing, "outcome" | "task" | "detail">;

function tryStartTask(start: () => string): FiringResult {
  try {
    return { outcome: "started", task: start() };
  } catch (error) {
    return { outcome: "failed", task: undefined, detail: getErrorMessage(error) };
  }
}

export function startScheduledTask(tasks: TaskService, schedule: Schedule): FiringResult {
  const brief = parseTaskBody(schedule.body);
  const fields: TaskFields = {
    ...DEFAULT_TASK_FIELDS,
    ...pickTemplateFields(schedule),
    ...brief,
    title: schedule.title || deriveTitle(brief.prompt) || schedule.name,
    source: "schedule",
    schedule: schedule.name,
  };
  return tryStartTask(
    () =>
      tasks.create(fields, { actor: SYSTEM_ACTOR, titleIsDerived: false, commands: [{ type: "start" }] }).id,
  );
}

export function dispatchScheduledMission(launcher: FleetLauncher, mission: string): FiringResult {
  return tryStartTask(() => launcher.dispatchMission(mission, SYSTEM_ACTOR).task);
}

/**
 * Runs the user's `command` without a sandbox, as cron would, in the project directory or else the user's home
 * directory.
 */
export async function runScheduledCommand(
  { runtime, store }: Dependencies,
  schedule: Schedule,
  command: string,
  signal: AbortSignal,
): Promise<FiringResult> {
  try {
    const { variables, secrets } = resolveEnvironment(store, schedule);
    const { passed, output } = await runShellCommand(command, {
      cwd: schedule.project ? resolveProject(store, schedule.project).path : homedir(),
      variables,
      mark: { variable: runtime.markVariable, run: `schedule ${schedule.name}` },
      sandbox: null,
      timeoutSeconds: store.config.settings["timeouts.command"],
      signal,
    });
    return { outcome: passed ? "succeeded" : "failed", detail: new SecretMasker(secrets).maskText(output) };
  } catch (error) {
    return signal.aborted
      ? { outcome: "interrupted" }
      : { outcome: "failed", detail: getErrorMessage(error) };
  }
}
