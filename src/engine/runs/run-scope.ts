import { DomainError } from "../../core/errors/domain-error.ts";
import type { NewAsk, TaskCommand, TaskCommandOfType } from "../../core/lifecycle/commands.ts";
import type { Action } from "../../core/task/action.ts";
import type { Actor, TaskEventOfType } from "../../core/task/events.ts";
import type { Task } from "../../core/task/task.ts";
import type { Ask, Run } from "../../core/task/task-schemas.ts";
import { SecretMasker } from "../../core/text/masking.ts";
import type { RemoteRun } from "../../runner/remote/remote-run.ts";
import type { RunHandle } from "../hooks/hooks.ts";
import { evaluateTaskAction } from "./policy-evaluation.ts";
import type { RunDependencies } from "./run-dependencies.ts";
import { TranscriptRecorder } from "./transcript-recorder.ts";

/**
 * A run's interface to its task. Attributes agent commands and reports to the run, and masks secrets in agent commands.
 */
export class RunScope implements RunHandle {
  readonly deps: RunDependencies;
  readonly id: string;
  readonly run: Run;
  readonly masker = new SecretMasker();
  readonly recorder: TranscriptRecorder;
  /** The agent's session ID. Empty until the session is open. */
  session = "";
  model: string | undefined;
  /** The remote run if a worker executes this run, otherwise null. */
  remote: RemoteRun | null = null;
  private readonly agentActor: Actor;

  constructor(deps: RunDependencies, id: string, run: Run) {
    this.deps = deps;
    this.id = id;
    this.run = run;

    this.recorder = new TranscriptRecorder(deps, id, run.id, this.masker);
    this.agentActor = { kind: "agent", name: run.agent, run: run.id };
  }

  /** Returns the current task. Throws if the run has ended. */
  getTask(): Task {
    const task = this.deps.tasks.findIndexed(this.id);
    if (task?.run?.id !== this.run.id)
      throw new DomainError("refused", `The run ${this.run.id} has ended, so it can change nothing.`);
    return task;
  }

  setActivity(text: string | null): void {
    this.recorder.setActivity(text);
  }

  evaluateAction(action: Action) {
    return evaluateTaskAction(this.deps, this.getTask(), action, this.remote?.location);
  }

  applyAsAgent(command: TaskCommand): Task {
    this.recorder.flush();
    return this.deps.tasks.applyCommands(this.id, this.masker.maskData(command), this.agentActor);
  }

  applyAsSystem(command: TaskCommand): Task | null {
    this.recorder.flush();
    return this.deps.tasks.tryApplyCommand(this.id, command);
  }

  reportEvent(event: TaskCommandOfType<"report">["event"]): void {
    this.applyAsSystem({ type: "report", run: this.run.id, event });
  }

  logEvent(event: TaskCommandOfType<"log">["event"]): Task | null {
    return this.applyAsSystem({ type: "log", event });
  }

  markNotesReceived(notes: number[]): void {
    this.reportEvent({ type: "heard", session: this.session, notes, model: this.model });
  }

  raiseAsk(ask: NewAsk & { kind: "question" | "permission" }): Ask {
    const raisedAsk = this.applyAsAgent({ type: "ask", ask }).asks.at(-1);
    if (!raisedAsk) throw new Error("task.asks is empty after applying the ask command.");
    return raisedAsk;
  }

  /**
   * Waits until `ask` is closed and the task has a slot again. Returns null if the ask was closed without an answer.
   */
  async waitForAnswer(ask: Ask, signal: AbortSignal): Promise<TaskEventOfType<"answered"> | null> {
    const { tasks } = this.deps;
    let answer: TaskEventOfType<"answered"> | null = null;
    const unsubscribe = tasks.changes.subscribe(({ events }) => {
      for (const event of events) if (event.type === "answered" && event.ask === ask.id) answer = event;
    });
    try {
      await tasks.waitUntil(
        this.id,
        (task) => task.status === "active" && !task.asks.some(({ id }) => id === ask.id),
        signal,
      );
      return answer;
    } finally {
      unsubscribe();
    }
  }
}
