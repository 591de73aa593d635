import type { AgentRegistry } from "../../agents/registry.ts";
import type { ParsedOperationInput } from "../../contract/index.ts";
import { createPage } from "../../contract/pagination/paginate.ts";
import type { ScheduleView } from "../../contract/views/schedules.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import { validateReferences } from "../../core/lifecycle/references.ts";
import { describeCadence } from "../../core/schedules/cadence.ts";
import { pickTemplateFields } from "../../core/schedules/schedule.ts";
import { isFullBrief } from "../../core/task/brief.ts";
import { USER_ASSIGNEE } from "../../core/task/vocabulary.ts";
import { findDefaultProject } from "../../engine/projects/projects.ts";
import type { Runtime } from "../../engine/runtime/runtime.ts";
import { collectKnownNames } from "../../engine/tasks/decision-context.ts";
import { parseBriefInput, validateBaseBranch } from "../../engine/tasks/task-input.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import type { ViewBuilder } from "../../engine/views/view-builder.ts";
import { scheduleFormat } from "../../storage/formats/schedule-file.ts";
import { parseTaskBody, patchTaskBody } from "../../storage/formats/task-body.ts";
import type { Store } from "../../storage/store.ts";
import type { MissionService } from "../missions/mission-service.ts";
import { getSchedule, type Schedule } from "./schedule.ts";
import type { Scheduler } from "./scheduler.ts";
import { toFiringView } from "./views.ts";

const RECENT_FIRING_COUNT = 20;

interface Dependencies {
  runtime: Runtime;
  store: Store;
  agents: AgentRegistry;
  tasks: TaskService;
  views: ViewBuilder;
  missions: MissionService;
  scheduler: Scheduler;
}

/** The user's operations on schedules. */
export class ScheduleService {
  private readonly deps: Dependencies;

  constructor(deps: Dependencies) {
    this.deps = deps;
  }

  addSchedule(input: ParsedOperationInput<"schedule.add">): Promise<ScheduleView> {
    if (this.deps.store.schedules.isNameTaken(input.name))
      throw new DomainError(
        "refused",
        `There is a schedule named ${input.name} already. Edit it, or choose another name.`,
      );
    return this.saveSchedule(input, null);
  }

  editSchedule(input: ParsedOperationInput<"schedule.edit">): Promise<ScheduleView> {
    return this.saveSchedule(input, getSchedule(this.deps.store, input.name));
  }

  setEnabled(name: string, enabled: boolean): ScheduleView {
    const { store } = this.deps;
    store.schedules.save(getSchedule(store, name).name, { enabled });
    return this.refreshView(name);
  }

  fireSchedule(name: string): ScheduleView {
    this.deps.scheduler.fireNow(getSchedule(this.deps.store, name));
    return this.refreshView(name);
  }

  removeSchedule(name: string): void {
    const { store, scheduler } = this.deps;
    store.schedules.remove(getSchedule(store, name).name);
    scheduler.clearScheduleState(name);
  }

  /** Returns the view of the schedule `name` with its most recent firings. */
  getDetails(name: string) {
    const view = this.refreshView(name);
    const entries = this.deps.scheduler.getFiringLog(name).readNewestFirst().take(RECENT_FIRING_COUNT);
    return { ...view, firings: entries.map((entry) => toFiringView(this.deps, entry)).toArray() };
  }

  listFirings({ name, limit, offset }: ParsedOperationInput<"schedule.history">) {
    const { store, scheduler } = this.deps;
    const log = scheduler.getFiringLog(getSchedule(store, name).name);
    const entries = log.readNewestFirst().drop(offset).take(limit);
    return createPage(
      entries.map((entry) => toFiringView(this.deps, entry)).toArray(),
      log.firingCount,
      offset,
    );
  }

  /** Runs a scheduler tick first, so that the view reflects a change that was just saved. */
  private refreshView(name: string): ScheduleView {
    const { store, scheduler } = this.deps;
    scheduler.tick();
    return scheduler.toView(getSchedule(store, name));
  }

  private async saveSchedule(
    input: ParsedOperationInput<"schedule.add">,
    existing: Schedule | null,
  ): Promise<ScheduleView> {
    const { store, missions } = this.deps;
    const { name, prompt, run, mission, cron, every, tz } = input;
    if ([prompt, run, mission].filter(Boolean).length > 1)
      throw new DomainError("invalid", "Give one of a prompt, a command to run and a mission.");
    if (mission) missions.getByName(mission);
    const hasFullBrief = !existing && isFullBrief(prompt ?? "");
    const plan = input.plan ?? (hasFullBrief && !input.mode);
    const review = input.review ?? (hasFullBrief ? "score" : undefined);
    const requestedFields = {
      ...pickTemplateFields({
        ...input,
        title: input.title === null ? "" : input.title,
        review,
        mode: plan ? "plan" : input.mode,
      }),
      cron: cron === undefined && every ? null : cron,
      every: every === undefined && cron ? null : every,
      run: prompt || mission ? null : run,
      mission: prompt || run ? null : mission,
      tz,
    };
    const changes = Object.fromEntries(
      Object.entries(requestedFields).filter(([, value]) => value !== undefined),
    );
    const frontMatter = { ...scheduleFormat.defaults, ...existing, ...changes };
    describeCadence(frontMatter);
    const previousBody = parseTaskBody(existing?.body ?? "");
    const brief = parseBriefInput(input, previousBody.criteria);
    const newBody = { prompt: brief.prompt ?? previousBody.prompt, criteria: brief.criteria };
    const createsTasks = !frontMatter.run && !frontMatter.mission;
    if (createsTasks && !newBody.prompt)
      throw new DomainError(
        "invalid",
        "A schedule needs a prompt for its tasks, a command to run, or a mission.",
      );
    if (createsTasks) changes.project = frontMatter.project ??= findDefaultProject(store);
    if (createsTasks && !frontMatter.project && frontMatter.agent !== USER_ASSIGNEE)
      throw new DomainError("invalid", "Say which project its tasks work in.");
    const referenceError = validateReferences(
      "",
      pickTemplateFields(frontMatter),
      [],
      collectKnownNames(this.deps),
    );
    if (referenceError) throw referenceError;
    await validateBaseBranch(store, frontMatter.project, input.base);
    store.schedules.save(name, changes, patchTaskBody(existing?.body ?? "", newBody));
    return this.refreshView(name);
  }
}
