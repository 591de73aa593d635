/** Runs checks on a worker against a commit that is on no local branch, such as a trial merge. */
import { AgentFailure } from "../../agents/agent-process.ts";
import type { CheckResult, Workspace } from "../../core/task/task-schemas.ts";
import { getRepository } from "../../git/worktree.ts";
import type { RunSpec } from "../runner.ts";
import { sendCommits } from "./bundle-transfer.ts";
import type { JobLease } from "./lease.ts";
import { WORKER_REPLY_SCHEMAS } from "./protocol.ts";
import { readFilesToCopy } from "./server-branch.ts";
import type { WorkerJob } from "./worker-job.ts";
import { WorkerLink } from "./worker-link.ts";

export interface RemoteCheckRequest {
  commit: string;
  commands: string[];
  signal: AbortSignal;
  onStep(step: string): void;
}

/** Returns the check results. Always releases `lease`. */
export async function runRemoteChecks(
  lease: JobLease,
  spec: RunSpec & { workspace: Workspace },
  { commit, commands, signal, onStep }: RemoteCheckRequest,
): Promise<CheckResult[]> {
  const requiredCommits = [...new Set([commit, spec.workspace.baseCommit])];
  const link: WorkerLink = new WorkerLink(
    lease,
    {
      activity: (activity) => onStep(`${activity} (on ${lease.worker})`),
      bundle: ({ haves }) =>
        sendCommits(link.transferContext, getRepository(spec.site).git, requiredCommits, haves),
      leaving: () => link.abort(),
    },
    () => {},
  );
  const abort = () => link.abort();
  signal.addEventListener("abort", abort);
  try {
    signal.throwIfAborted();
    const files = await readFilesToCopy(spec.site);
    const workspace = { ...spec.workspace, copied: files.map(({ path }) => path) };
    const job: WorkerJob = {
      spec: { ...spec, workspace, planning: true, needsSetup: true },
      hasAgent: false,
      tip: commit,
      requiredCommits,
      files,
      epoch: await link.open(),
    };
    void link.waitUntilUnresponsive().then(abort);
    const preparedCommit =
      WORKER_REPLY_SCHEMAS.prepare.parse(await link.callAbortable("prepare", job)).shipment?.saved.commit ??
      commit;
    const { results, shipment } = WORKER_REPLY_SCHEMAS.check.parse(
      await link.callAbortable("check", { commands, have: preparedCommit }),
    );
    // If the checks modified tracked files, their results do not apply to the commit that would be merged.
    const modifiedFilesResult = {
      command: "git diff",
      passed: false,
      output: "The checks changed tracked files.",
    };
    return shipment.saved.commit === preparedCommit ? results : [...results, modifiedFilesResult];
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof AgentFailure && spec.setup)
      return [{ command: spec.setup, passed: false, output: error.detail }];
    throw error;
  } finally {
    signal.removeEventListener("abort", abort);
    await link.release();
  }
}
