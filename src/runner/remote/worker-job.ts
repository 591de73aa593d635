import type { RunSpec } from "../runner.ts";

export interface CopiedFile {
  path: string;
  mode: number;
  /** The file content, base64-encoded. */
  data: string;
}

/** The job description that the server sends to the worker that holds the job's lease. */
export interface WorkerJob {
  spec: RunSpec;
  /** False for a job that only runs checks. */
  hasAgent: boolean;
  /** `tip` is the starting commit; `requiredCommits` lists every commit that the run requires. */
  tip: string;
  requiredCommits: string[];
  files: CopiedFile[];
  epoch: string;
}
