import { DomainError } from "../../core/errors/domain-error.ts";
import type { NamedDefinition } from "../../storage/definitions/definition-directory.ts";
import type { ScheduleFrontmatter } from "../../storage/formats/schedule-file.ts";
import type { Store } from "../../storage/store.ts";

export type Schedule = NamedDefinition<ScheduleFrontmatter>;

/** Returns the schedule `name` after importing external edits. Throws if it does not exist or cannot be parsed. */
export function getSchedule(store: Store, name: string): Schedule {
  store.schedules.sync();
  const schedule = store.schedules.get(name);
  if (schedule) return schedule;
  const problem = store.schedules.findProblem(name);
  if (problem)
    throw new DomainError(
      "refused",
      `${problem.file} cannot be read. Line ${problem.line}: ${problem.message}`,
    );
  throw new DomainError(
    "not_found",
    `There is no schedule named "${name}". \`missionctl schedule list\` shows them.`,
  );
}
