import { dirname } from "node:path";
import type { ParsedOperationInput } from "../../contract/index.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import {
  assertAcceptsOperations,
  assertMissionInactive,
  buildStageCommands,
  withConditionTicked,
} from "../../core/missions/rules.ts";
import { type Actor, SYSTEM_ACTOR } from "../../core/task/events.ts";
import { findMissionName, type Task } from "../../core/task/task.ts";
import { USER_ASSIGNEE } from "../../core/task/vocabulary.ts";
import type { TaskCommandService } from "../../engine/commands/task-command-service.ts";
import type { OperationContext } from "../../engine/feature.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import { ensureDirectory, FileError, getFileVersion } from "../../storage/files/disk.ts";
import { parseTaskFile } from "../../storage/formats/task-file.ts";
import { writePageFile } from "../../storage/missions/page-files.ts";
import { getDossierPath, MISSION_ROOT_DIRECTORIES } from "../../storage/missions/paths.ts";
import type { Store } from "../../storage/store.ts";
import type { MissionFinder } from "./mission-finder.ts";

interface Dependencies {
  store: Store;
  tasks: TaskService;
  commands: TaskCommandService;
  finder: MissionFinder;
}

type Caller = Pick<OperationContext, "source" | "actor">;

/** The user's commands that create or change a mission. */
export class MissionEditor {
  private readonly deps: Dependencies;

  constructor(deps: Dependencies) {
    this.deps = deps;
  }

  async addMission({ name, ...input }: ParsedOperationInput<"mission.add">, caller: Caller): Promise<Task> {
    const { store, tasks, commands } = this.deps;
    const [fields, options] = await commands.prepareTask(input, caller);
    this.assertNameAvailable(name);
    const directory = `missions/${name}`;
    const mission = tasks.create(fields, { ...options, file: getDossierPath(directory) });
    for (const subdirectory of ["operations", "docs"])
      ensureDirectory(store.home.resolvePath(directory, subdirectory));
    return mission;
  }

  async addOperation(
    { name, status, ...input }: ParsedOperationInput<"mission.operation">,
    caller: Caller,
  ): Promise<Task> {
    const { commands, finder } = this.deps;
    const mission = finder.getByName(name);
    assertAcceptsOperations(mission);
    const start = status === "queued" || status === "active";
    const operation = await commands.addTask(
      { ...input, ...(status === "active" && { agent: USER_ASSIGNEE }), parent: mission.id, start },
      caller,
    );
    return status === "done"
      ? commands.executeCommand(operation.id, { type: "accept", force: true }, caller.actor)
      : operation;
  }

  async moveMission({ name, ...move }: ParsedOperationInput<"mission.move">, actor: Actor): Promise<Task> {
    const { tasks, commands, finder } = this.deps;
    const mission = finder.getByName(name);
    const stageCommands = buildStageCommands(mission, move);
    const [firstCommand] = stageCommands;
    // Multiple commands occur only for a closed mission, which has no run to wait for.
    return firstCommand && stageCommands.length === 1
      ? commands.executeCommand(mission.id, firstCommand, actor)
      : tasks.applyCommands(mission.id, stageCommands, actor);
  }

  tickCondition(
    { name, condition, undo }: ParsedOperationInput<"mission.tick">,
    actor: Actor,
  ): Promise<Task> {
    const mission = this.deps.finder.getByName(name);
    const criteria = withConditionTicked(mission, condition, !undo);
    return this.deps.commands.executeCommand(mission.id, { type: "edit", changes: { criteria } }, actor);
  }

  setArchived(name: string, archived: boolean, actor: Actor): Promise<Task> {
    const mission = this.deps.finder.getByName(name);
    if (archived) assertMissionInactive(mission, "archived");
    return this.deps.commands.executeCommand(mission.id, { type: "archive", archived }, actor);
  }

  /**
   * Moves the mission's directory with its operations and documents. `MissionSynchronizer` then updates the log and the
   * schedules.
   */
  renameMission(mission: Task, name: string): Task {
    if (name === findMissionName(mission)) return mission;
    this.assertNameAvailable(name);
    const event = {
      type: "filed",
      file: getDossierPath(`${dirname(dirname(mission.file))}/${name}`),
    } as const;
    return this.deps.tasks.applyCommands(mission.id, { type: "log", event }, SYSTEM_ACTOR);
  }

  /** Writes the full `text` of the dossier, which is then imported like any manual edit. */
  saveDossier(mission: Task, text: string, baseText?: string): Task {
    const { store, tasks } = this.deps;
    try {
      if (parseTaskFile(text).id !== mission.id) throw new FileError(2, `Its id must stay ${mission.id}.`);
    } catch (error) {
      throw error instanceof FileError
        ? new DomainError("invalid", `Line ${error.line}: ${error.message}`)
        : error;
    }
    writePageFile(store.home.resolvePath(mission.file), text, baseText);
    return tasks.get(mission.id);
  }

  private assertNameAvailable(name: string): void {
    const root = MISSION_ROOT_DIRECTORIES.find((rootDirectory) =>
      getFileVersion(this.deps.store.home.resolvePath(getDossierPath(`${rootDirectory}/${name}`))),
    );
    if (!root) return;
    const locationSuffix = root === "missions" ? "" : " in the archive";
    throw new DomainError(
      "refused",
      `There is a mission named ${name}${locationSuffix} already. Choose another name.`,
    );
  }
}
