import type { OperationOutput, ParsedOperationInput } from "../../contract/index.ts";
import { createPage } from "../../contract/pagination/paginate.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import type { Actor } from "../../core/task/events.ts";
import type { Task } from "../../core/task/task.ts";
import type { Ask } from "../../core/task/task-schemas.ts";
import type { TaskCommandService } from "../../engine/commands/task-command-service.ts";
import { resolveProject } from "../../engine/projects/projects.ts";
import type { ActiveRuns } from "../../engine/runs/active-runs.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import { listOpenAsks } from "../../storage/index/inbox-queries.ts";
import type { Store } from "../../storage/store.ts";

interface Dependencies {
  store: Store;
  tasks: TaskService;
  runs: ActiveRuns;
  commands: TaskCommandService;
}

/** Lists and answers the open asks of all tasks. */
export class AskService {
  private readonly deps: Dependencies;

  constructor(deps: Dependencies) {
    this.deps = deps;
  }

  listAsks({
    task: id,
    limit,
    offset,
    ...filter
  }: ParsedOperationInput<"ask.list">): OperationOutput<"ask.list"> {
    const { store, tasks } = this.deps;
    const { asks, total } = listOpenAsks(store, id ? tasks.get(id) : null, filter, offset + limit);
    const { items, ...pagination } = createPage(asks.slice(offset, offset + limit), total, offset);
    // Return the untruncated asks, because the user must see everything that an ask would allow.
    const fullAsks = items.map((askSummary) => {
      const task = tasks.findIndexed(askSummary.task);
      return {
        ...(task?.asks.find((ask) => ask.id === askSummary.id) ?? askSummary),
        title: task?.title ?? "",
      };
    });
    return { items: fullAsks, ...pagination };
  }

  /** With `always`, also adds the ask's suggested rule to the task's project. */
  async answerAsk(
    { id, text, note, always }: ParsedOperationInput<"ask.answer">,
    actor: Actor,
  ): Promise<Task> {
    const { store, runs, commands } = this.deps;
    const { id: ask, task, rule } = this.resolveAsk(id);
    if (always && (!rule || text.trim().toLowerCase() !== "allow")) {
      throw new DomainError(
        "invalid",
        "Only an `allow` of an action that has a safe rule can be made to hold always. Allow it once.",
      );
    }
    const answeredTask = await commands.executeCommand(task, { type: "answer", ask, text, note }, actor);
    if (always && rule) {
      const { name, rules } = resolveProject(store, answeredTask.project);
      store.projects.save(name, { rules: [...new Set([...rules, rule])] });
    }
    runs.reevaluatePendingAsks();
    return answeredTask;
  }

  /** Returns the open ask `id`. A task id is also accepted if the task has exactly one open ask. */
  private resolveAsk(id: string): Ask {
    const [, taskNumber, askNumber] = /^T-(\d+)(\.\d+)?$/i.exec(id) ?? [];
    const { asks } = taskNumber ? this.deps.tasks.get(`T-${taskNumber}`) : { asks: [] };
    const matches = asks.filter((ask) => !askNumber || ask.id.endsWith(askNumber));
    if (matches.length > 1)
      throw new DomainError(
        "invalid",
        `${id} has several open asks. Name one of ${matches.map((ask) => ask.id).join(", ")}.`,
      );
    if (!matches[0])
      throw new DomainError(
        "not_found",
        `${id} is not an open ask. \`missionctl ask list\` shows those that are.`,
      );
    return matches[0];
  }
}
