import { z } from "zod";
import { mentionSchema } from "../../core/task/task-schemas.ts";

export const mentionViewSchema = mentionSchema.extend({
  task: z.string(),
  title: z.string(),
  author: z.string(),
  text: z.string(),
  at: z.string(),
});
export type MentionView = z.infer<typeof mentionViewSchema>;
