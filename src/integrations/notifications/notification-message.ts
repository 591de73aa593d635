import type { Ask } from "../../core/task/task-schemas.ts";

/** The channel-independent content of one notification. */
export interface NotificationMessage {
  /** Idempotency key: unique to this notification and identical on every delivery attempt. */
  key: string;
  at: string;
  /** Single-line title, such as "T-12 has a question: Fix the login". */
  title: string;
  text: string;
  link: string;
  /** The related ask and task, or null for a test notification. */
  about: { ask: Ask; task: { id: string; title: string; project: string | null } } | null;
}
