import { z } from "zod";
import { diffStatSchema } from "../../core/task/task-schemas.ts";

const fileChangeSchema = z.object({
  path: z.string(),
  oldPath: z.string().nullable(),
  status: z.enum(["added", "modified", "deleted", "renamed"]),
  binary: z.boolean(),
  added: z.number(),
  removed: z.number(),
  /**
   * This file's section of `git diff`, or null if too large to include. Request a large patch separately with `path`.
   */
  patch: z.string().nullable(),
});
export type FileChange = z.infer<typeof fileChangeSchema>;

export const taskDiffSchema = z.object({ stat: diffStatSchema, files: z.array(fileChangeSchema) });
export type TaskDiff = z.infer<typeof taskDiffSchema>;
