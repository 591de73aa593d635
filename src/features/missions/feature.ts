import { paginateItems } from "../../contract/pagination/paginate.ts";
import { findMissionName, type Task } from "../../core/task/task.ts";
import type { AdmissionControl } from "../../engine/admission/admission-control.ts";
import type { TaskCommandService } from "../../engine/commands/task-command-service.ts";
import type { ChangeFeed } from "../../engine/events/change-feed.ts";
import type { Feature } from "../../engine/feature.ts";
import type { Runtime } from "../../engine/runtime/runtime.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import type { ViewBuilder } from "../../engine/views/view-builder.ts";
import { readPageFile } from "../../storage/missions/page-files.ts";
import type { Store } from "../../storage/store.ts";
import { deleteMission } from "./delete-mission.ts";
import { MissionDocuments } from "./mission-documents.ts";
import { MissionEditor } from "./mission-editor.ts";
import { MissionFinder } from "./mission-finder.ts";
import { MissionLog } from "./mission-log.ts";
import { MissionService } from "./mission-service.ts";
import { MissionSynchronizer } from "./mission-synchronizer.ts";
import { buildMissionTimeline, toMissionView } from "./mission-views.ts";

interface Dependencies {
  runtime: Runtime;
  feed: ChangeFeed;
  store: Store;
  admission: AdmissionControl;
  tasks: TaskService;
  commands: TaskCommandService;
  views: ViewBuilder;
}

/** Reads `file` after one microtask, because the log and the dossier are regenerated immediately after a save. */
async function readRegeneratedFile(file: string) {
  await null;
  return { file, text: readPageFile(file) ?? "" };
}

/** Missions: tasks with a directory of operations and documents, kept in sync with `missions/LOG.md`. */
export function createMissionsFeature(deps: Dependencies) {
  const { store, tasks, views } = deps;
  const finder = new MissionFinder(deps);
  const log = new MissionLog({ ...deps, finder });
  const documents = new MissionDocuments({ ...deps, finder });
  const missionDeps = { ...deps, finder, log, documents };
  const synchronizer = new MissionSynchronizer(missionDeps);
  const editor = new MissionEditor(missionDeps);
  const missions = new MissionService(missionDeps);
  // Reloads the mission, because the synchronizer may have changed it since the command returned.
  const getCurrentView = ({ id }: Task) => toMissionView(missionDeps, tasks.get(id));
  const readDossier = ({ file }: Task) => readRegeneratedFile(store.home.resolvePath(file));
  return {
    services: { missions },
    handlers: {
      "mission.add": async (input, context) => getCurrentView(await editor.addMission(input, context)),
      "mission.list": (input) => missions.listCards(input),
      "mission.names": ({ project }) => paginateItems(missions.listNames(project)),
      "mission.show": ({ name }) => toMissionView(missionDeps, finder.getByName(name)),
      "mission.move": async (input, { actor }) => getCurrentView(await editor.moveMission(input, actor)),
      "mission.tick": async (input, { actor }) => getCurrentView(await editor.tickCondition(input, actor)),
      "mission.archive": async ({ name }, { actor }) =>
        getCurrentView(await editor.setArchived(name, true, actor)),
      "mission.unarchive": async ({ name }, { actor }) =>
        getCurrentView(await editor.setArchived(name, false, actor)),
      "mission.rename": ({ name, to }) =>
        toMissionView(missionDeps, editor.renameMission(finder.getByName(name), to)),
      "mission.resolve"({ name, keep }) {
        const mission = finder.getByName(name);
        log.resolveConflicts(mission, keep);
        return getCurrentView(mission);
      },
      "mission.delete": async ({ name }) => ({
        name,
        ...(await deleteMission(missionDeps, finder.getByName(name))),
      }),
      "mission.operation": async (input, context) =>
        views.toTaskView(await editor.addOperation(input, context)),
      "mission.timeline": ({ name, ...page }) =>
        paginateItems(buildMissionTimeline(missionDeps, finder.getByName(name)), page),
      "mission.lint": () => paginateItems(missions.listLintFindings()),
      "mission.files": ({ name }) => paginateItems(documents.list(name)),
      "mission.read": ({ name, path }) => ({
        file: documents.getFilePath(name, path),
        text: documents.read(name, path),
      }),
      "mission.write": ({ name, path, text, was: baseText }) =>
        readRegeneratedFile(documents.write(name, path, text, null, baseText).file),
      "mission.dossier": ({ name }) => readDossier(finder.getByName(name)),
      "mission.revise": ({ name, text, was: baseText }) =>
        readDossier(editor.saveDossier(finder.getByName(name), text, baseText)),
      "mission.page": ({ page }) => readRegeneratedFile(missions.getPagePath(page)),
      "mission.save"({ page, text, was: baseText }) {
        missions.savePage(page, text, baseText);
        return readRegeneratedFile(missions.getPagePath(page));
      },
    },
    hooks: {
      buildPromptSections(task) {
        const text = findMissionName(task) && missions.readSharedContext();
        return text ? [{ kind: "role", text }] : [];
      },
    },
    start(disposables) {
      disposables.defer(() => log.stop());
      disposables.defer(() => synchronizer.stop());
      synchronizer.start();
    },
  } satisfies Feature;
}
