import { DomainError } from "../../core/errors/domain-error.ts";
import { createUnknownNameError } from "../../core/lifecycle/references.ts";
import { pluralize } from "../../core/text/pluralize.ts";
import type { Store } from "../../storage/store.ts";

/** Throws if an open task, a schedule or a project refers to the definition `name`. */
export function assertNotInUse(store: Store, kind: "project" | "agent" | "environment", name: string): void {
  const openTaskCount = store.queries.countOpenTasks(kind, name);
  if (openTaskCount > 0)
    throw new DomainError(
      "refused",
      `${name} is the ${kind} of ${pluralize(openTaskCount, "open task")}. Close or change those first.`,
    );
  const schedule = store.schedules.list().find((candidate) => candidate[kind] === name);
  if (schedule)
    throw new DomainError(
      "refused",
      `${name} is the ${kind} of the schedule ${schedule.name}. Change that first.`,
    );
  const project = kind !== "project" && store.projects.list().find((candidate) => candidate[kind] === name);
  if (project)
    throw new DomainError(
      "refused",
      `${name} is the ${kind} of the project ${project.name}. Change that first.`,
    );
}

/** Throws an error that lists the known names if `views` has no `name`. */
export function getViewByName<View extends { name: string }>(
  kind: "project" | "environment",
  views: View[],
  name: string,
): View {
  const view = views.find((candidate) => candidate.name === name);
  if (!view)
    throw createUnknownNameError(
      kind,
      name,
      views.map((candidate) => candidate.name),
    );
  return view;
}
