import { z } from "zod";
import { defineOperation } from "../operation.ts";
import { createPageSchema } from "../pagination/page.ts";
import { emptyInputSchema } from "../schemas/input-schemas.ts";

const workerSchema = z.object({
  name: z.string(),
  /**
   * A `lost` worker has stopped responding; a `mismatched` worker runs a different version. Only `ready` workers are
   * assigned new tasks.
   */
  state: z.enum(["ready", "draining", "lost", "mismatched"]),
  /**
   * Whether the worker is draining because a stop was requested on its own machine. Such a worker exits once drained.
   */
  isStopping: z.boolean(),
  labels: z.array(z.string()),
  /** The agent presets whose programs are installed on the worker. */
  agents: z.array(z.string()),
  slots: z.number(),
  tasks: z.array(z.string()),
  version: z.string(),
  lastContact: z.string(),
});
export type WorkerView = z.infer<typeof workerSchema>;

const workerListSchema = createPageSchema(workerSchema).extend({
  here: z.object({ slots: z.number(), running: z.number() }),
  broker: z.string().nullable(),
  isConnected: z.boolean(),
  problem: z.string().nullable(),
});
export type WorkerList = z.infer<typeof workerListSchema>;

function defineWorkerAction(verb: string, summary: string) {
  return defineOperation({
    summary,
    route: `POST /workers/{name}/${verb}`,
    args: ["name"],
    input: z.strictObject({ name: z.string() }),
    output: workerListSchema,
  });
}

export const workerOperations = {
  "worker.list": defineOperation({
    summary: "List the machines that take work, with their load",
    route: "GET /workers",
    input: emptyInputSchema,
    output: workerListSchema,
  }),
  "worker.drain": defineWorkerAction("drain", "Let a worker finish its runs, and give it no more"),
  "worker.resume": defineWorkerAction("resume", "Give a drained worker work again"),
};
