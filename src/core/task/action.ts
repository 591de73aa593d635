import { z } from "zod";

export const fileEditSchema = z.object({
  path: z.string(),
  oldText: z.string().nullable(),
  newText: z.string(),
});
export type FileEdit = z.infer<typeof fileEditSchema>;

/** An action that an agent requests, normalised so that the policy evaluates every agent's requests in one format. */
export const actionSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("read"), paths: z.array(z.string()) }),
  z.object({ kind: z.literal("edit"), paths: z.array(z.string()), edits: z.array(fileEditSchema) }),
  z.object({ kind: z.literal("execute"), command: z.string(), cwd: z.string().nullable() }),
  z.object({ kind: z.literal("fetch"), target: z.string() }),
  z.object({ kind: z.literal("push"), branch: z.string(), remote: z.string() }),
  z.object({ kind: z.literal("other"), title: z.string(), detail: z.string() }),
]);
export type Action = z.infer<typeof actionSchema>;

/** Returns a key that is equal for two actions only if an approval of the first also covers the second. */
export function getActionKey(action: Action): string {
  return JSON.stringify(action, ["kind", ...ACTION_KEY_FIELDS]);
}

const ACTION_KEY_FIELDS = [
  ...["paths", "edits", "path", "oldText", "newText"],
  ...["command", "cwd", "target", "branch", "remote", "title", "detail"],
];
