/** The server-side proxy of a run that executes on a worker. */

import { AgentFailure } from "../../agents/agent-process.ts";
import type { AgentPrompt } from "../../agents/prompt-blocks.ts";
import type { OpenedSession, TurnResult } from "../../agents/session.ts";
import { ZERO_USAGE } from "../../core/budgets/budget.ts";
import type { Usage, Workspace } from "../../core/task/task-schemas.ts";
import { containsCommit } from "../../git/merge-tree.ts";
import type { SavedWork } from "../../git/save.ts";
import { getRepository } from "../../git/worktree.ts";
import type { Run, RunListener, RunLocation, RunSpec } from "../runner.ts";
import { commitPendingChanges } from "../task-directory.ts";
import type { Pty, PtyListener } from "../terminal.ts";
import { forwardBoardCall } from "./board-calls.ts";
import { receiveCommits, sendCommits } from "./bundle-transfer.ts";
import type { JobLease } from "./lease.ts";
import { type UploadedWork, uploadedWorkSchema, WORKER_REPLY_SCHEMAS } from "./protocol.ts";
import { applyWorkerCommit, readFilesToCopy, resolveStartingPoint } from "./server-branch.ts";
import { RunWithdrawnError } from "./shared.ts";
import type { WorkerJob } from "./worker-job.ts";
import { WorkerLink, type WorkerMessageHandlers } from "./worker-link.ts";

export class RemoteRun implements Run {
  location: RunLocation | undefined;
  /** The worker's last saved work, if the branch also has commits that the user added on the server. Otherwise null. */
  supersededWork: SavedWork | null = null;
  readonly link: WorkerLink;
  private readonly spec: RunSpec;
  private readonly listener: RunListener;
  private readonly resolvedPaths = new Map<string, string>();

  private workspace: Workspace | null;
  private requiredCommits: string[] = [];
  /** The last commit imported from the worker. */
  private lastWorkerCommit: string | null;
  /** True from `prepare` until the first `getExternalChanges`, while the worker is known to be at the branch tip. */
  private isJustPrepared = false;
  private lastStoredPosition = 0;
  private totalUsage = ZERO_USAGE;
  private consumedUsage = ZERO_USAGE;
  /** After a server restart, delays the agent's requests until a turn exists to handle them. */
  private turnReady = Promise.withResolvers<void>();
  private ptyListener: PtyListener | null = null;

  constructor(lease: JobLease, spec: RunSpec, listener: RunListener) {
    this.spec = spec;
    this.listener = listener;
    this.workspace = spec.workspace;
    this.lastWorkerCommit = spec.lastSaved ?? spec.workspace?.baseCommit ?? null;
    this.link = new WorkerLink(lease, this.createHandlers(), (reason) => listener.onDeath(reason));
  }

  async prepare() {
    const { spec } = this;
    this.turnReady.resolve();
    const [startPoint, files] = await Promise.all([resolveStartingPoint(spec), readFilesToCopy(spec.site)]);
    const workspace = { ...startPoint.workspace, copied: files.map(({ path }) => path) };
    this.requiredCommits = [
      ...new Set([startPoint.tip, workspace.baseCommit, spec.lastSeen ?? startPoint.tip]),
    ];
    this.listener.onActivity("Waiting for a worker");

    const board = spec.board && { url: "", token: "" };
    const job: WorkerJob = {
      spec: { ...spec, workspace, board },
      hasAgent: true,
      tip: startPoint.tip,
      requiredCommits: this.requiredCommits,
      files,
      epoch: await this.link.open(),
    };
    const {
      confined,
      place: runLocation,
      shipment: uploadedWork,
    } = WORKER_REPLY_SCHEMAS.prepare.parse(await this.link.callAbortable("prepare", job));
    this.workspace = workspace;
    this.setLocation(runLocation);
    await applyWorkerCommit({ ...spec, workspace }, null, startPoint.tip);
    this.lastWorkerCommit = startPoint.tip;
    this.isJustPrepared = true;
    return {
      workspace,
      confined,
      saved: uploadedWork && (await this.importWork(uploadedWork)),
      worker: this.link.lease.worker,
    };
  }

  /** Reattaches to the run after a server restart. `position` and `storedUsage` are the last values in the store. */
  async attach(position: number, storedUsage: Usage): Promise<{ wasPrompted: boolean }> {
    this.lastStoredPosition = position;
    this.totalUsage = this.consumedUsage = storedUsage;
    const epoch = await this.link.open();
    const {
      place: runLocation,
      wasPrompted,
      commits,
    } = WORKER_REPLY_SCHEMAS.attach.parse(await this.link.callAbortable("attach", epoch));
    this.setLocation(runLocation);
    // The stored commit may include the user's changes, which the worker's next commit must not overwrite.
    const { git } = getRepository(this.spec.site);
    const storedCommit = this.lastWorkerCommit;
    for (const commit of commits)
      if (storedCommit && (await containsCommit(git, storedCommit, commit))) this.lastWorkerCommit = commit;
    if (!wasPrompted) this.turnReady.resolve();
    return { wasPrompted };
  }

  /** Resolves with the result of the turn that was in progress at the restart. */
  rejoinTurn(): Promise<TurnResult> {
    this.turnReady.resolve();
    return this.link.callAbortable("rejoin");
  }

  open = () => this.link.callAbortable<OpenedSession>("open");

  getPatch = () => this.link.callAbortable<string>("patch");
  prompt = (prompt: AgentPrompt) => this.link.callAbortable<TurnResult>("prompt", prompt);
  interrupt = () => this.link.notify("interrupt");
  isAlive = async () => this.link.lease.isAlive() && this.link.ping();

  async getExternalChanges(): Promise<string | null> {
    if (!this.isJustPrepared) await this.withdrawIfBranchChanged();
    this.isJustPrepared = false;
    return this.link.callAbortable("outsideChanges");
  }

  takeUsage(): Usage | null {
    const { totalUsage: used, consumedUsage } = this;
    const cost = used.cost === null ? null : Math.max(0, used.cost - (consumedUsage.cost ?? 0));
    const tokens = Math.max(0, used.tokens - consumedUsage.tokens);
    if (tokens === 0 && !cost) return null;
    this.consumedUsage = used;
    return { tokens, cost };
  }

  async checkpoint(): Promise<SavedWork | null> {
    const uploadedWork = await this.link.callAbortable("checkpoint", this.lastWorkerCommit);
    return uploadedWork ? this.importWork(uploadedWorkSchema.parse(uploadedWork)) : null;
  }

  async close(): Promise<SavedWork | null> {
    if (!this.link.isOpen) return null;
    const uploadedWork = await this.link.call("close", this.lastWorkerCommit);
    return uploadedWork && this.location ? this.importWork(uploadedWorkSchema.parse(uploadedWork)) : null;
  }

  async runChecks(commands: string[]) {
    await this.withdrawIfBranchChanged();
    const { results, shipment: uploadedWork } = WORKER_REPLY_SCHEMAS.check.parse(
      await this.link.callAbortable("check", { commands, have: this.lastWorkerCommit }),
    );
    const saved = await this.importWork(uploadedWork);
    // The results apply only to the worker's files, so they are invalid if the branch has changed on the server.
    await this.withdrawIfBranchChanged();
    return { results, saved };
  }

  /** Opens a shell on the worker. `close` terminates the shell. */
  async openTerminal(listener: PtyListener): Promise<Omit<Pty, "terminate">> {
    this.ptyListener = listener;
    await this.link.callAbortable("terminal");
    return {
      write: (text) => this.link.notify("write", text),
      resize: (columns, rows) => this.link.notify("resize", { columns, rows }),
    };
  }

  abort = () => this.link.abort();

  /**
   * Withdraws the run if the user changed the branch on the server. A remote run cannot import those changes, so the
   * next run starts from them.
   */
  private async withdrawIfBranchChanged(): Promise<void> {
    const serverWork = await commitPendingChanges({ ...this.spec, workspace: this.workspace }, {});
    if (!serverWork || serverWork.commit === this.lastWorkerCommit) return;
    const reason = new RunWithdrawnError("Its branch was changed on the server.");
    this.listener.onDeath(reason);
    throw reason;
  }

  private setLocation(runLocation: Omit<RunLocation, "resolvePath">): void {
    const resolvePath = (path: string) => {
      const resolved = this.resolvedPaths.get(path);
      if (resolved === undefined) throw new Error(`the worker did not report a resolved path for ${path}`);
      return resolved;
    };
    this.location = { ...runLocation, resolvePath };
  }

  private async importWork({ saved, parcel: bundle }: UploadedWork): Promise<SavedWork> {
    const { spec, workspace, lastWorkerCommit } = this;
    if (!workspace) throw new Error("The run has not been prepared.");
    await receiveCommits(this.link.transferContext, getRepository(spec.site).git, bundle);
    this.link.transferContext.signal.throwIfAborted();
    const { notices, ...branchWork } = await applyWorkerCommit(
      { ...spec, workspace },
      lastWorkerCommit,
      saved.commit,
    );
    this.lastWorkerCommit = saved.commit;
    this.supersededWork = branchWork.commit === saved.commit ? null : { ...saved, notices: [] };
    return { ...branchWork, notices: [...saved.notices, ...notices] };
  }

  private createHandlers(): WorkerMessageHandlers {
    const { listener } = this;
    return {
      said: ({ utterance: line, position }) =>
        position > this.lastStoredPosition && listener.onTranscriptLine(line, position),
      activity: (activity) => listener.onActivity(activity),
      death: ({ message, detail }) => listener.onDeath(new AgentFailure(message, detail, true)),
      leaving: () =>
        listener.onDeath(new RunWithdrawnError(`The worker ${this.link.lease.worker} was stopped.`)),
      used: (used) => {
        if (used.tokens >= this.totalUsage.tokens && (used.cost ?? 0) >= (this.totalUsage.cost ?? 0))
          this.totalUsage = used;
      },
      turnTokens: (tokens) => listener.onTurnTokens?.(tokens),
      permission: async ({ action, toolCallId, paths }) => {
        await this.turnReady.promise;
        for (const [path, resolved] of paths) this.resolvedPaths.set(path, resolved);
        return listener.onPermission(action, toolCallId);
      },
      question: (question) => this.turnReady.promise.then(() => listener.onQuestion(question)),
      tool: (request) => forwardBoardCall(this.spec, this.link.lease, request),
      bundle: ({ haves }) =>
        sendCommits(
          this.link.transferContext,
          getRepository(this.spec.site).git,
          this.requiredCommits,
          haves,
        ),
      printed: (text) => this.ptyListener?.onOutput(text),
      exited: () => this.ptyListener?.onExit(),
    };
  }
}
