import { paginateItems } from "../../contract/pagination/paginate.ts";
import type { TaskCommandService } from "../../engine/commands/task-command-service.ts";
import { createToolHandler, type Feature } from "../../engine/feature.ts";
import type { ActiveRuns } from "../../engine/runs/active-runs.ts";
import { readAttachment } from "../../engine/tasks/attachments.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import type { ViewBuilder } from "../../engine/views/view-builder.ts";
import type { WorkspaceService } from "../../engine/workspaces/workspace-service.ts";
import { readChat } from "../../storage/logs/transcripts.ts";
import type { Store } from "../../storage/store.ts";
import { AskService } from "./ask-service.ts";
import { createLifecycleHandlers } from "./lifecycle-handlers.ts";
import { openInEditor } from "./open-in-editor.ts";
import { askUser, pushRunBranch, reportProgress, submitSummary } from "./run-tools.ts";
import { TaskEditor } from "./task-editor.ts";
import { listTaskRuns } from "./task-runs.ts";
import { waitForIdleTask } from "./task-waiting.ts";

interface Dependencies {
  store: Store;
  tasks: TaskService;
  workspaces: WorkspaceService;
  runs: ActiveRuns;
  commands: TaskCommandService;
  views: ViewBuilder;
}

/** The operations on a single task and its asks, and the tools that every run has. */
export function createTasksFeature(deps: Dependencies) {
  const { store, tasks, workspaces, commands, views } = deps;
  const editor = new TaskEditor(deps);
  const asks = new AskService(deps);
  const readEvents = (id: string) => store.tasks.readEvents(tasks.get(id));
  return {
    handlers: {
      ...createLifecycleHandlers(deps),
      "task.add": async (input, context) => views.toTaskView(await commands.addTask(input, context)),
      "task.show": ({ id }) => views.toTaskView(tasks.get(id)),
      "task.edit": async (input, { actor }) => views.toTaskView(await editor.editTask(input, actor)),
      "task.say": async (input, { actor }) => views.toTaskView(await editor.sendMessage(input, actor)),
      "task.delete": ({ id }) => commands.deleteTask(id),
      "task.wait": async (input, { signal }) =>
        views.toTaskView(await waitForIdleTask(tasks, input, signal())),
      "task.log"({ id, limit, before }) {
        const task = tasks.get(id);
        return readChat(store.home, task, store.tasks.readEvents(task), limit, before);
      },
      "task.timeline": ({ id, ...page }) => paginateItems(readEvents(id).reverse(), page),
      "task.runs": ({ id }) => paginateItems(listTaskRuns(readEvents(id))),
      "task.children": ({ id }) => paginateItems(views.toCards(store.queries.listChildren(tasks.get(id).id))),
      "task.attach": async ({ id, attachments }, { actor }) =>
        views.toTaskView(await editor.attachFiles(id, attachments, actor)),
      "task.detach": ({ id, name }, { actor }) => views.toTaskView(editor.detachFile(id, name, actor)),
      "task.attachment": ({ id, name }) => readAttachment(store.home, tasks.get(id), name),
      async "task.open"({ id }) {
        const path = await workspaces.ensureTaskDirectory(tasks.get(id));
        return { path, editor: await openInEditor(store.config.settings.editor, path) };
      },
      "ask.list": (input) => asks.listAsks(input),
      "ask.answer": async (input, { actor }) => views.toTaskView(await asks.answerAsk(input, actor)),
      "run.ask": createToolHandler(askUser),
      "run.progress": createToolHandler(reportProgress),
      "run.deliver": createToolHandler(submitSummary),
      "run.push": createToolHandler(pushRunBranch),
    },
  } satisfies Feature;
}
