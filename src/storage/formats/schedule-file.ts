/** Format of a schedule file: the front matter has the cadence and task fields, and the body has the task's brief. */
import { type Cadence, describeCadence } from "../../core/schedules/cadence.ts";
import { pickTemplateFields, type TaskTemplate } from "../../core/schedules/schedule.ts";
import { DEFAULT_TASK_FIELDS } from "../../core/task/task-fields.ts";
import type { FrontmatterFormat } from "./frontmatter.ts";
import { TASK_FIELD_FORMATS } from "./task-file.ts";
import * as values from "./value-readers.ts";

export type ScheduleFrontmatter = Cadence &
  TaskTemplate & { enabled: boolean; run: string | null; mission: string | null };

export const scheduleFormat: FrontmatterFormat<ScheduleFrontmatter> = {
  defaults: {
    cron: null,
    every: null,
    tz: null,
    enabled: true,
    run: null,
    mission: null,
    ...pickTemplateFields(DEFAULT_TASK_FIELDS),
  },
  fields: {
    cron: { read: values.readString },
    every: { read: values.readString, aliases: ["interval"] },
    tz: { read: values.readString, aliases: ["time zone"] },
    enabled: { read: values.readBoolean },
    run: { read: values.readString, aliases: ["command"] },
    mission: { read: values.readName },
    ...pickTemplateFields(TASK_FIELD_FORMATS),
  },
  validate(head, body) {
    describeCadence(head);
    if (head.run && head.mission) throw new Error("A schedule has `run` or `mission`, and not both.");
    if (!head.run && !head.mission && !body.trim())
      throw new Error("A schedule needs a brief below its fields, a command as `run`, or a `mission`.");
  },
};
