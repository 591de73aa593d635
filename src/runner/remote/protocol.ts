/** The JetStream resources and message schemas shared by a server and its workers. */

import { hash } from "node:crypto";
import { z } from "zod";
import { transcriptLineSchema } from "../../core/history/transcript.ts";
import { actionSchema } from "../../core/task/action.ts";
import { checkResultSchema, diffStatSchema, usageSchema } from "../../core/task/task-schemas.ts";
import { SECOND_MS } from "../../core/time/durations.ts";
import { formatAgentLabel, formatWorkerLabel } from "./shared.ts";

/** Increment for any change to this file that is incompatible with older versions. */
const PROTOCOL_VERSION = 4;

export function formatRelease(version: string): string {
  return `${version} (protocol ${PROTOCOL_VERSION})`;
}

/**
 * A work queue stream. A job's message is its lease: unless the worker extends the ack deadline, the job is redelivered
 * to another worker.
 */
export const JOBS_STREAM = "MISSIONCTL_JOBS";
/** Stores each run's encrypted messages, in both directions, until the run ends. */
export const RUNS_STREAM = "MISSIONCTL_RUNS";
export const BUNDLES_BUCKET = "missionctl-bundles";
/** Holds one key per worker, which expires unless the worker rewrites it. */
export const PRESENCE_BUCKET = "missionctl-workers";
/** Holds only `WORKER_CONFIG_KEY`, which the server rewrites periodically as its heartbeat. */
export const WORKER_CONFIG_BUCKET = "missionctl-orders";
export const WORKER_CONFIG_KEY = "orders";

export const NATS_SUBJECTS = {
  job: (queue: string) => `missionctl.job.${queue}`,
  up: (channel: string) => `missionctl.up.${channel}`,
  down: (channel: string) => `missionctl.down.${channel}`,
  /** `claim` and `drop` are core NATS subjects, not stored in a stream. */
  claim: "missionctl.claim",
  drop: (worker: string) => `missionctl.drop.${worker}`,
};

/** Returns the queue name for `labels`. Each distinct set of required labels has its own queue. */
export function getQueueName(labels: string[]): string {
  return `q${hash("sha256", JSON.stringify(labels.toSorted())).slice(0, 16)}`;
}

export const workerNameSchema = z.string().regex(/^[\w-]{1,60}$/);

export const workerPresenceSchema = z.object({
  name: workerNameSchema,
  /** Distinguishes two machines that have the same `name`. */
  id: z.string(),
  release: z.string(),
  labels: z.array(z.string()),
  /** The presets whose programs are installed on the worker. */
  agents: z.array(z.string()),
  slots: z.number().int().min(0),
  isDraining: z.boolean(),
  /** Maps the channel of each run on the worker to whether the run is alive. */
  runs: z.record(z.string(), z.boolean()),
});
export type WorkerPresence = z.infer<typeof workerPresenceSchema>;

export function hasRequiredLabels(
  { name, labels, agents }: Pick<WorkerPresence, "name" | "labels" | "agents">,
  requiredLabels: string[],
): boolean {
  const workerLabels = [...labels, ...agents.map(formatAgentLabel), formatWorkerLabel(name)];
  return requiredLabels.every((label) => workerLabels.includes(label));
}

export const workerConfigSchema = z.object({
  release: z.string(),
  leaseSeconds: z.number(),
  queues: z.array(z.array(z.string())),
  drained: z.array(z.string()),
});
export type WorkerConfig = z.infer<typeof workerConfigSchema>;

export function getRenewalIntervalMs(leaseSeconds: number): number {
  return Math.min(10_000, (leaseSeconds * SECOND_MS) / 4);
}

export const jobClaimSchema = z.object({
  channel: z.string(),
  worker: workerNameSchema,
  release: z.string(),
  publicKey: z.string(),
});
export type JobClaim = z.infer<typeof jobClaimSchema>;

/** `held`: another worker has claimed the job. `over`: the job's run has ended. */
export type JobClaimReply = { publicKey: string } | { refused: "held" | "over" };

const bundleReferenceSchema = z.object({ name: z.string(), iv: z.string(), tag: z.string() });
export type BundleReference = z.infer<typeof bundleReferenceSchema>;

const commitIdSchema = z.string().regex(/^[0-9a-f]{40,64}$/);

/** Saved work. `parcel` references a bundle of the commits that the server lacks, or is null if it lacks none. */
export const uploadedWorkSchema = z.object({
  saved: z.object({ commit: commitIdSchema, stat: diffStatSchema, notices: z.array(z.string()) }),
  parcel: bundleReferenceSchema.nullable(),
});
export type UploadedWork = z.infer<typeof uploadedWorkSchema>;

const runLocationSchema = z.object({ worktree: z.string(), userHome: z.string() });

export const WORKER_REPLY_SCHEMAS = {
  prepare: z.object({
    confined: z.boolean(),
    place: runLocationSchema,
    shipment: uploadedWorkSchema.nullable(),
  }),
  /** `commits` lists the run's starting commit and every commit uploaded since. */
  attach: z.object({ place: runLocationSchema, wasPrompted: z.boolean(), commits: z.array(commitIdSchema) }),
  check: z.object({ results: z.array(checkResultSchema), shipment: uploadedWorkSchema }),
};

/** The schemas of worker-initiated messages. The server rejects any other message name. */
export const WORKER_MESSAGE_SCHEMAS = {
  /** `position` is the line's sequence number in the run, by which a restarted server skips duplicates. */
  said: z.object({ utterance: transcriptLineSchema, position: z.number() }),
  activity: z.string(),
  death: z.object({ message: z.string(), detail: z.string() }),
  /** The worker is shutting down. */
  leaving: z.null(),
  /** The run's cumulative usage. */
  used: usageSchema,
  /** The estimated token count of the current turn, not yet included in `used`. */
  turnTokens: z.number(),
  /** `paths` pairs each path of `action` with its resolved path on the worker. */
  permission: z.object({
    action: actionSchema,
    toolCallId: z.string(),
    paths: z.array(z.tuple([z.string(), z.string()])),
  }),
  question: z.object({ text: z.string(), options: z.array(z.string()) }),
  /** `number` is the call's sequence number in the run. */
  tool: z.object({ number: z.number(), headers: z.record(z.string(), z.string()), body: z.string() }),
  bundle: z.object({ haves: z.array(commitIdSchema) }),
  printed: z.string(),
  exited: z.null(),
};
export type WorkerMessage<Name extends keyof typeof WORKER_MESSAGE_SCHEMAS> = z.infer<
  (typeof WORKER_MESSAGE_SCHEMAS)[Name]
>;

export interface BoardCallResponse {
  status: number;
  type: string | null;
  body: string;
}
