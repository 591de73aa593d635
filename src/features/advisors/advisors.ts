/** Runs a panel of advisors on a task in review. The panel's verdict never changes the task's status. */

import { z } from "zod";
import type { AgentRegistry } from "../../agents/registry.ts";
import { advisorStatementSchema } from "../../contract/operations/fleets.ts";
import { DomainError, getErrorMessage } from "../../core/errors/domain-error.ts";
import { createStatusError } from "../../core/lifecycle/steps.ts";
import {
  type AdvisorStatement,
  buildAdvisorPrompt,
  getPanelVerdict,
  parseAdvisorStatement,
} from "../../core/prompts/advice.ts";
import { ADVISOR_VIEWPOINTS, type AdvisorViewpoint } from "../../core/prompts/viewpoints.ts";
import type { Task } from "../../core/task/task.ts";
import type { Advice } from "../../core/task/task-schemas.ts";
import { USER_ASSIGNEE } from "../../core/task/vocabulary.ts";
import type { AdmissionControl } from "../../engine/admission/admission-control.ts";
import type { ChangeFeed } from "../../engine/events/change-feed.ts";
import type { Runtime } from "../../engine/runtime/runtime.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import { appendLines } from "../../storage/files/disk.ts";
import { readJsonLines } from "../../storage/files/json-lines.ts";
import type { Store } from "../../storage/store.ts";
import type { AuxiliaryRuns } from "../auxiliary-runs/auxiliary-runs.ts";

/** One line of `advice.jsonl`. Each debate starts with a `commit` line; earlier debates remain in the file. */
const adviceLineSchema = z.union([
  z.object({ commit: z.string() }),
  z.object({ error: z.string() }),
  advisorStatementSchema,
]);

export interface AdvisorDependencies {
  runtime: Runtime;
  feed: ChangeFeed;
  store: Store;
  agents: AgentRegistry;
  admission: AdmissionControl;
  tasks: TaskService;
  auxiliaryRuns: Pick<AuxiliaryRuns, "promptAgent">;
}

export class AdvisorService {
  private readonly deps: AdvisorDependencies;
  private readonly panels = new Map<string, { abortController: AbortController; finished: Promise<void> }>();

  constructor(deps: AdvisorDependencies) {
    this.deps = deps;
    deps.tasks.changes.subscribe(({ id, after }) => {
      if (after?.status !== "review")
        this.panels.get(id)?.abortController.abort(new Error("The task left Review."));
    });
  }

  start(disposables: AsyncDisposableStack): void {
    disposables.defer(() => this.abortPanels());
    for (const { id, advice } of this.deps.store.queries.listWithAdvisors()) {
      if (advice) this.recordFailure(id, advice.commit, "The server stopped.");
    }
  }

  readDebate({ id, advice }: Task) {
    const allLines = readJsonLines(this.getAdviceFilePath(id), adviceLineSchema);
    const lines = allLines.slice(
      Math.max(
        0,
        allLines.findLastIndex((line) => "commit" in line),
      ),
    );
    return {
      advice,
      statements: lines.filter((line) => "round" in line),
      error: lines.find((line) => "error" in line)?.error ?? null,
    };
  }

  convenePanel(task: Task, requestedAgents: string[] = []): void {
    const { deps } = this;
    const { id, saved } = task;
    if (task.status !== "review" || !saved)
      throw createStatusError(task, "Advisors read an agent's work in review.");
    if (this.panels.has(id)) throw new DomainError("refused", `The advisors of ${id} are convening already.`);
    const hold = deps.admission.getGlobalHold() ?? deps.admission.getCapHold(task);
    if (hold) throw new DomainError("refused", `${hold.reason}, so no advisor can be asked now.`);
    const decisionContext = deps.tasks.getDecisionContext(task);
    const agents =
      requestedAgents.length > 0
        ? requestedAgents
        : [
            decisionContext.auditor ??
              (task.agent === USER_ASSIGNEE ? decisionContext.defaultAgent : task.agent) ??
              "",
          ];
    for (const agent of agents) deps.agents.buildLaunchSpec(agent);
    this.appendAdviceLine(id, { commit: saved.commit });
    this.logAdvice(id, { state: "convening", commit: saved.commit, verdict: null }, [...new Set(agents)]);
    const abortController = new AbortController();
    const finished = this.runDebate(task, agents, abortController)
      .then((verdict) => this.logAdvice(id, { state: "reviewed", commit: saved.commit, verdict }))
      .catch((error) =>
        deps.runtime.runSafely(() => this.recordFailure(id, saved.commit, getErrorMessage(error))),
      )
      .finally(() => this.panels.delete(id));
    this.panels.set(id, { abortController, finished });
  }

  /**
   * Runs two rounds and returns the panel's verdict. Each statement uses a separate session, so the panel can proceed
   * with a single free slot.
   */
  private async runDebate(
    task: Task,
    agents: string[],
    abortController: AbortController,
  ): Promise<Advice["verdict"]> {
    const { signal } = abortController;
    const requestStatement = async (
      openingStatements: AdvisorStatement[],
      viewpoint: AdvisorViewpoint,
      advisorIndex: number,
    ): Promise<AdvisorStatement> => {
      const agent = agents[advisorIndex % agents.length] ?? "";
      const prompt = (patch: string) => buildAdvisorPrompt(task, patch, viewpoint, openingStatements);
      const { text } = await this.deps.auxiliaryRuns.promptAgent({
        agent,
        project: task.project,
        about: task,
        prompt,
        signal,
      });
      const statement = {
        viewpoint,
        agent,
        round: openingStatements.length > 0 ? 2 : 1,
        ...parseAdvisorStatement(text),
      };
      signal.throwIfAborted();
      this.appendAdviceLine(task.id, statement);
      return statement;
    };
    const runRound = async (openingStatements: AdvisorStatement[]) => {
      const requests = (Object.keys(ADVISOR_VIEWPOINTS) as AdvisorViewpoint[]).map(
        (viewpoint, advisorIndex) => requestStatement(openingStatements, viewpoint, advisorIndex),
      );
      await Promise.all(requests.map((request) => request.catch((error) => abortController.abort(error))));
      signal.throwIfAborted();
      return Promise.all(requests);
    };
    const openingStatements = await runRound([]);
    const hold = this.deps.admission.getCapHold(this.deps.tasks.get(task.id));
    if (hold) throw new Error(`${hold.reason}.`);
    const verdict = getPanelVerdict(await runRound(openingStatements));
    if (!verdict) throw new Error("No advisor gave a verdict.");
    return verdict;
  }

  private async abortPanels(): Promise<void> {
    const panels = [...this.panels.values()];
    for (const { abortController } of panels) abortController.abort(new Error("The server stopped."));
    await Promise.all(panels.map(({ finished }) => finished));
  }

  private recordFailure(id: string, commit: string, error: string): void {
    if (!this.deps.tasks.findIndexed(id)) return;
    this.appendAdviceLine(id, { error });
    this.logAdvice(id, { state: "failed", commit, verdict: null });
  }

  private logAdvice(id: string, advice: Advice, agents?: string[]): void {
    this.deps.tasks.logEvent(id, { type: "advised", advice, agents });
  }

  private appendAdviceLine(id: string, line: z.infer<typeof adviceLineSchema>): void {
    appendLines(this.getAdviceFilePath(id), [JSON.stringify(line)], { sync: true });
    this.deps.feed.invalidateQueries("task.advice");
  }

  private getAdviceFilePath(id: string): string {
    return this.deps.store.home.getHistoryPath(id, "advice.jsonl");
  }
}
