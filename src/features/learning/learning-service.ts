/** Converts reviews into learnings and selects the learnings that apply to each run. */

import type { AgentRegistry } from "../../agents/registry.ts";
import type { ParsedOperationInput } from "../../contract/index.ts";
import type { LearningView } from "../../contract/operations/learning.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import {
  compareNewestFirst,
  isLearningApplicable,
  type LearningScope,
  type LearningTarget,
  parseScheduleName,
  selectLearnings,
  toScheduleSeries,
} from "../../core/learning/learning-selection.ts";
import { deriveLearnings, stripScorePrefix } from "../../core/learning/learnings.ts";
import type { TaskCommand } from "../../core/lifecycle/commands.ts";
import { validateReferences } from "../../core/lifecycle/references.ts";
import { SYSTEM_ACTOR } from "../../core/task/events.ts";
import type { Task } from "../../core/task/task.ts";
import type { ProvidedContext } from "../../core/task/task-schemas.ts";
import { USER_ASSIGNEE } from "../../core/task/vocabulary.ts";
import type { ChangeFeed } from "../../engine/events/change-feed.ts";
import type { Runtime } from "../../engine/runtime/runtime.ts";
import { collectKnownNames } from "../../engine/tasks/decision-context.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import type { NamedDefinition } from "../../storage/definitions/definition-directory.ts";
import {
  type LearningFrontmatter,
  learningFormat,
  resolveLearningScope,
} from "../../storage/formats/learning-file.ts";
import { listUnlearnedTaskIds } from "../../storage/index/learning-queries.ts";
import type { Store } from "../../storage/store.ts";
import { generateUniqueName, getNamedFile } from "./named-files.ts";
import { getTaskAudience } from "./task-series.ts";

type LearningFilter = Pick<ParsedOperationInput<"learning.list">, "project" | "agent" | "retired">;

interface Dependencies {
  runtime: Runtime;
  feed: ChangeFeed;
  store: Store;
  agents: AgentRegistry;
  tasks: TaskService;
}

function toLearningView(learning: NamedDefinition<LearningFrontmatter>): LearningView {
  const { name, file, body, source, again, repeats, schedule, agent, project, pinned, retired, propose, at } =
    learning;
  return {
    ...{ name, file, agent, project, pinned, retired, propose, at },
    text: body,
    scope: resolveLearningScope(learning),
    series: schedule ? toScheduleSeries(schedule) : (repeats ?? source),
    sources: [...new Set([...(source ? [source] : []), ...again])],
  };
}

function assertValidScope(scope: LearningScope, audience: LearningTarget): void {
  if (!audience[scope])
    throw new DomainError(
      "invalid",
      `This learning has no ${scope}, so that cannot be its scope. Name one, or choose another scope.`,
    );
}

export class LearningService {
  readonly files;
  private readonly deps: Dependencies;
  private cachedViews: LearningView[] | null = null;

  constructor(deps: Dependencies) {
    this.deps = deps;
    this.files = deps.store.registerDefinitions("learnings", learningFormat);
    this.files.changes.subscribe(() => {
      this.cachedViews = null;
      deps.feed.invalidateQueries("learning.list", "learning.suggest", "task.learnings");
    });
  }

  start(disposables: AsyncDisposableStack): void {
    const { runtime, store, tasks } = this.deps;
    // Recover from a crash that occurred after a review was recorded and before its learning files were written.
    runtime.forEachSafely(listUnlearnedTaskIds(store), (id) => this.extractLearnings(id));
    disposables.defer(
      tasks.changes.subscribe(({ id, after }) => {
        if (after?.hasPendingLearnings) runtime.defer(() => this.extractLearnings(id));
      }),
    );
  }

  /** Returns all learnings, newest first. The same array instance is returned until a file changes. */
  list(): LearningView[] {
    this.cachedViews ??= this.files.list().map(toLearningView).sort(compareNewestFirst);
    return this.cachedViews;
  }

  /** Reloads the files and returns the learnings that match the filter, pinned first. */
  listMatching({ project, agent, retired = false }: LearningFilter): LearningView[] {
    this.files.sync();
    return this.list()
      .filter((learning) => learning.retired === retired)
      .filter((learning) => !project || learning.project === project || learning.scope === "agent")
      .filter((learning) => !agent || learning.agent === agent)
      .sort((left, right) => Number(right.pinned) - Number(left.pinned));
  }

  get(name: string): LearningView {
    return toLearningView(getNamedFile(this.files, name, "learning", "learning list"));
  }

  selectForTask(task: Task): ProvidedContext["learnings"] {
    return this.selectForAudience(getTaskAudience(this.deps.tasks, task));
  }

  selectForAudience(audience: LearningTarget, candidates = this.list()): ProvidedContext["learnings"] {
    return selectLearnings(candidates, audience, this.deps.store.config.settings["learnings.budget"]);
  }

  add(text: string, scope: LearningScope, audience: LearningTarget, source: string | null): LearningView {
    assertValidScope(scope, audience);
    const { series, agent, project } = audience;
    const schedule = parseScheduleName(series);
    const frontMatter = {
      ...{ scope, source, schedule, project },
      repeats: schedule || series === source ? null : series,
      agent: agent === USER_ASSIGNEE ? null : agent,
      at: this.deps.runtime.now().toISOString(),
    };
    return toLearningView(
      this.files.save(
        generateUniqueName(this.files, `${source ?? audience[scope]} ${stripScorePrefix(text)}`),
        frontMatter,
        text,
      ),
    );
  }

  edit(name: string, changes: Partial<LearningFrontmatter>, text?: string): LearningView {
    const current = this.get(name);
    const { agent = current.agent, project = current.project } = changes;
    const scope = changes.scope ?? current.scope;
    assertValidScope(scope, { series: current.series, agent, project });
    return toLearningView(this.files.save(name, { ...changes, scope }, text));
  }

  /** Validates the user's input and adds a learning. `scope` defaults to the narrowest scope that the input names. */
  addFromInput({ text, task, scope, ...names }: ParsedOperationInput<"learning.add">): LearningView {
    const { tasks } = this.deps;
    if (!task && !names.agent && !names.project)
      throw new DomainError("invalid", "Say whom the learning is for: a task, an agent or a project.");
    this.assertReferencesExist(names);
    const baseAudience = task
      ? getTaskAudience(tasks, tasks.get(task))
      : { series: null, agent: null, project: null };
    const narrowestScope = task ? "series" : names.project ? "project" : "agent";
    return this.add(text, scope ?? narrowestScope, { ...baseAudience, ...names }, task ?? null);
  }

  /** Like `edit`, but first throws if the input names an unknown agent or project. */
  editFromInput({ name, text, ...changes }: ParsedOperationInput<"learning.edit">): LearningView {
    this.assertReferencesExist(changes);
    return this.edit(name, changes, text);
  }

  private assertReferencesExist({ agent, project }: { agent?: string; project?: string }): void {
    if (agent) this.deps.agents.get(agent);
    const referenceError = validateReferences("", { project }, [], collectKnownNames(this.deps));
    if (referenceError) throw referenceError;
  }

  /**
   * Writes the learning files before the `learned` events. The writes are idempotent, so a crash at any point is safe.
   */
  private extractLearnings(id: string): void {
    const { tasks, store } = this.deps;
    const task = tasks.findIndexed(id);
    if (!task?.hasPendingLearnings) return;
    const events = store.tasks.readEvents(task);
    const newLearnings = events
      .slice(events.findLastIndex(({ type }) => type === "learned") + 1)
      .flatMap((event) => (event.type === "scored" ? deriveLearnings(event.scores, event.comment) : []));
    this.files.sync();
    const commands = newLearnings.map(
      ({ text }): TaskCommand => ({
        type: "log",
        event: { type: "learned", learning: this.upsertLearning(task, text).name, text },
      }),
    );
    tasks.applyCommands(id, commands, SYSTEM_ACTOR);
  }

  /** Adds a learning, or updates the existing learning that has the same advice instead of creating a duplicate. */
  private upsertLearning(task: Task, text: string): LearningView {
    const audience = getTaskAudience(this.deps.tasks, task);
    const advice = stripScorePrefix(text).toLowerCase();
    const existingLearning = this.list().find(
      (candidate) =>
        isLearningApplicable(candidate, audience) &&
        stripScorePrefix(candidate.text).toLowerCase() === advice &&
        !this.files.findProblem(candidate.name),
    );
    if (!existingLearning) return this.add(text, "series", audience, task.id);
    const source = this.files.get(existingLearning.name)?.source;
    const again = [...new Set([...existingLearning.sources, task.id])].filter((id) => id !== source);
    return this.edit(existingLearning.name, { again, at: this.deps.runtime.now().toISOString() }, text);
  }
}
