import { z } from "zod";

export const phoneViewSchema = z.object({
  bind: z.string().nullable(),
  origins: z.array(z.string()),
  /** The reason that `bind` is not in effect, or null if there is no problem. */
  problem: z.string().nullable(),
  /** IP addresses of this machine's network interfaces. */
  addresses: z.array(z.string()),
});
export type PhoneView = z.infer<typeof phoneViewSchema>;
