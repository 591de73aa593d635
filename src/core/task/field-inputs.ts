/** The input schemas that task fields share with other operations. */
import { z } from "zod";
import { TASK_LIMITS } from "./vocabulary.ts";

export const taskIdInputSchema = z
  .string()
  .regex(/^(?:[Tt]-?)?[1-9]\d{0,8}$/, "A task id looks like T-12. `missionctl task list` shows them.")
  .overwrite((id) => id.replace(/^(?:[Tt]-?)?/, "T-"))
  .describe("A task id, such as T-12");

/** The name of a project, agent or environment. The name is also the base name of the resource's file. */
export const resourceNameSchema = z
  .string()
  .regex(
    /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]{0,59}$/u,
    "A name has up to 60 letters, digits, dots, hyphens and underscores, and starts with a letter or digit.",
  );

export function createLineSchema(fieldLabel: string, maxLength: number) {
  return z
    .string()
    .trim()
    .min(1, `${fieldLabel} is empty.`)
    .max(maxLength, `${fieldLabel} is over ${maxLength} characters. Shorten it.`)
    .regex(/^[^\r\n\u2028\u2029]*$/, `${fieldLabel} must fit on one line.`);
}

export const requiredLabelsSchema = z.array(createLineSchema("A label", TASK_LIMITS.labelLength)).max(20);
