import { z } from "zod";
import { createLineSchema, resourceNameSchema, taskIdInputSchema } from "../../core/task/field-inputs.ts";
import { PERMISSION_LEVELS, TASK_LIMITS } from "../../core/task/vocabulary.ts";

export const emptyInputSchema = z.strictObject({});

export const taskIdParamsSchema = z.strictObject({ id: taskIdInputSchema });

export const nameParamsSchema = z.strictObject({ name: resourceNameSchema });

export function createTextSchema(fieldLabel: string) {
  return z
    .string(`${fieldLabel} is missing. Pass it as text.`)
    .refine((value) => value.trim() !== "", `${fieldLabel} is empty. Write at least one line.`)
    .refine(
      (value) => new TextEncoder().encode(value).length <= TASK_LIMITS.promptBytes,
      `${fieldLabel} is over 1 MB. Put long material in a file in the project and refer to it.`,
    );
}

export const permissionInputSchema = z.enum(PERMISSION_LEVELS);

export const paginationShape = {
  limit: z.number().int().min(0).max(100_000).default(100).describe("How many to return"),
  offset: z.number().int().min(0).default(0).describe("How many to skip: the `next` of the page before"),
};

export const uploadSchema = z.strictObject({
  name: z.string().min(1),
  data: z.string().describe("The file's bytes in base64"),
});
export type FileUpload = z.infer<typeof uploadSchema>;

export const uploadListSchema = z
  .array(uploadSchema)
  .max(TASK_LIMITS.attachments, `A task takes ${TASK_LIMITS.attachments} attachments at most.`)
  .describe("An image or a PDF to attach");

export const confirmFlagSchema = z
  .boolean()
  .optional()
  .describe("The person agreed to what `needs_confirmation` said");

export const scopeFilterShape = {
  project: resourceNameSchema.optional().describe("Only this project"),
  agent: resourceNameSchema.optional().describe("Only this agent"),
};
export const smallLimitSchema = paginationShape.limit.unwrap().default(20).describe("How many to return");

export const createUrlSchema = (fieldLabel: string) =>
  createLineSchema(fieldLabel, 2000).refine(
    (text) => /^https?:\/\/\S+$/i.test(text) && URL.canParse(text),
    `${fieldLabel} must be a whole address that starts with https:// or http://.`,
  );

export const createTokenSchema = (fieldLabel: string) =>
  createLineSchema(fieldLabel, 2000).regex(
    /^[!-~]*$/,
    `${fieldLabel} has a space or another stray character. Copy it again.`,
  );
