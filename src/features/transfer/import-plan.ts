/** Computes the changes that an import would make. A dry run stops after this step. */

import type { ImportRemark, ImportReport } from "../../contract/operations/transfer.ts";
import { isOpenStatus } from "../../core/task/vocabulary.ts";
import { truncateText } from "../../integrations/http.ts";
import type { ExternalTask, ImportSource, ProgressReporter } from "../../integrations/import/source.ts";
import { findTaskIdByOrigin } from "../../storage/index/transfer-queries.ts";
import type { TransferDependencies } from "./dependencies.ts";
import {
  type ConvertedTask,
  createTaskConverter,
  type ImportInput,
  qualifyOrigin,
} from "./task-converter.ts";
import { type LinkTarget, linkImportedTasks, type PlannedTask } from "./task-links.ts";

interface ImportPlan {
  tasks: PlannedTask[];
  skipped: ImportRemark[];
}

export async function planImport(
  deps: Pick<TransferDependencies, "store" | "agents" | "tasks">,
  source: ImportSource,
  input: ImportInput,
  reportProgress: ProgressReporter,
): Promise<ImportPlan> {
  const convert = createTaskConverter(deps, source, input);
  const plan: ImportPlan = { tasks: [], skipped: [...source.skipped] };
  const targetsByKey = new Map<string, LinkTarget>();
  const tasksByOrigin = new Map<string, PlannedTask>();
  const findImportedId = (origin?: string) =>
    origin ? findTaskIdByOrigin(deps.store.database, qualifyOrigin(input, origin)) : undefined;

  /**
   * Finds an existing task with the same id and title. An export that is imported into its source home contains tasks
   * that have no import origin.
   */
  function findOriginalId({ keys: [id = ""], title }: ExternalTask): string | undefined {
    return /^T-\d+$/.test(id) && deps.tasks.findIndexed(id)?.title === title ? id : undefined;
  }

  /**
   * Returns a hint about `--site` if task `id` has a different title, because a key such as SHOP-1 does not identify
   * its site.
   */
  function formatSiteHint(id: string, { fields }: ConvertedTask): string {
    const title = source.hasSiteScopedKeys && deps.tasks.findIndexed(id)?.title;
    return title && title !== fields.title
      ? ` That has another title, "${title}". If this one is from another site, name that with \`--site NAME\`.`
      : "";
  }

  function planTask(sourceTask: ExternalTask): LinkTarget | undefined {
    const skip = (reason: string) =>
      void plan.skipped.push({ where: sourceTask.where, title: sourceTask.title, reason });
    const converted = convert(sourceTask);
    if (typeof converted === "string") return skip(converted);
    const origin = converted.fields.origin ?? "";
    const existingId = findImportedId(sourceTask.origin) ?? findOriginalId(sourceTask);
    if (existingId) {
      skip(`It is here already, as ${existingId}.${formatSiteHint(existingId, converted)}`);
      return existingId;
    }
    if (tasksByOrigin.has(origin)) return skip("An earlier task in the source has the same id.");
    if (input.open && !isOpenStatus(converted.fields.status))
      return skip(`It is ${converted.fields.status}.`);
    const planned: PlannedTask = {
      ...converted,
      foreign: sourceTask,
      id: null,
      needs: new Set(),
      parent: null,
    };
    tasksByOrigin.set(origin, planned);
    plan.tasks.push(planned);
    return planned;
  }

  for (const [index, sourceTask] of source.tasks.entries()) {
    await reportProgress(index, source.tasks.length);
    const target = planTask(sourceTask);
    for (const key of sourceTask.keys) if (target) targetsByKey.getOrInsert(key, target);
  }
  linkImportedTasks(
    plan.tasks,
    (key) => targetsByKey.get(key) ?? findImportedId(source.getOrigin?.(key)),
    source,
  );
  return plan;
}

/** Truncates the fields of a remark, because a malformed row may contain text of any length. */
function truncateRemark({ where, title, reason }: ImportRemark): ImportRemark {
  return {
    where: truncateText(where, 300),
    title: truncateText(title, 300),
    reason: truncateText(reason, 2000),
  };
}

export function buildImportReport(
  { tasks, skipped }: ImportPlan,
  format: string,
  dryRun: boolean,
): ImportReport {
  const statuses = new Map<string, ImportReport["statuses"][number]>();
  for (const { foreign: sourceTask, fields } of tasks.filter(
    ({ foreign: sourceTask }) => sourceTask.status,
  )) {
    const key = `${fields.status} ${sourceTask.status}`;
    statuses.set(key, {
      from: sourceTask.status,
      to: fields.status,
      count: (statuses.get(key)?.count ?? 0) + 1,
    });
  }
  return {
    format,
    dryRun,
    imported: tasks.length,
    items: tasks.map(({ id, foreign: { where }, fields: { title, status, project } }) => ({
      id,
      where,
      title,
      status,
      project,
    })),
    skipped: skipped.map(truncateRemark),
    notes: tasks.flatMap(({ foreign: { where }, fields: { title }, notes }) =>
      notes.map((reason) => truncateRemark({ where, title, reason })),
    ),
    statuses: [...statuses.values()],
  };
}
