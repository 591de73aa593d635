import { z } from "zod";
import { fileEditSchema } from "../task/action.ts";
import { taskEventSchema } from "../task/events.ts";

const toolCallSchema = z.object({
  type: z.literal("tool"),
  id: z.string(),
  /** The ACP tool kind, such as `read`, `edit`, `execute`, `search` or `fetch`. */
  kind: z.string(),
  title: z.string(),
  status: z.enum(["pending", "in_progress", "completed", "failed"]),
  command: z.string().nullable(),
  paths: z.array(z.string()),
  edits: z.array(fileEditSchema),
  output: z.string(),
});
export type ToolCall = z.infer<typeof toolCallSchema>;

/** One line of a run's transcript. Text arrives in chunks. A tool line supersedes earlier lines with the same `id`. */
export const transcriptLineSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("prompt"), text: z.string() }),
  z.object({ type: z.literal("text"), text: z.string() }),
  z.object({ type: z.literal("thought"), text: z.string() }),
  toolCallSchema,
]);
export type TranscriptLine = z.infer<typeof transcriptLineSchema>;

/** One chat entry: a task event or a transcript line. `key` is unique within the task. */
export const chatEntrySchema = z.union([
  z.object({ key: z.string(), event: taskEventSchema }),
  z.object({ key: z.string(), run: z.string(), at: z.string(), line: transcriptLineSchema }),
]);
export type ChatEntry = z.infer<typeof chatEntrySchema>;
