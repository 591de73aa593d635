import { taskIdInputSchema } from "../../core/task/field-inputs.ts";
import { defineOperation } from "../operation.ts";
import { createPageSchema } from "../pagination/page.ts";
import {
  emptyInputSchema,
  nameParamsSchema,
  paginationShape,
  smallLimitSchema,
} from "../schemas/input-schemas.ts";
import { heartbeatViewSchema, pulseSchema } from "../views/heartbeats.ts";

export const heartbeatOperations = {
  "heartbeat.list": defineOperation({
    summary: "List the agents that have a heartbeat or have pulsed, each with its last pulse",
    route: "GET /heartbeats",
    input: emptyInputSchema,
    output: createPageSchema(heartbeatViewSchema),
  }),
  "heartbeat.log": defineOperation({
    summary: "List an agent's pulses, the latest first",
    route: "GET /heartbeats/{name}",
    args: ["name"],
    input: nameParamsSchema.extend({ ...paginationShape, limit: smallLimitSchema }),
    output: createPageSchema(pulseSchema),
  }),
  "heartbeat.pulse": defineOperation({
    summary: "Have an agent check in now, even if its heartbeat is off or cooling down",
    route: "POST /heartbeats/{name}/pulse",
    args: ["name"],
    input: nameParamsSchema.extend({ task: taskIdInputSchema.optional().describe("Look at this task only") }),
    output: pulseSchema,
  }),
};
