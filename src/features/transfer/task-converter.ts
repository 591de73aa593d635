/** Converts a task from another tool into Mission Control task fields. */
import { stripVTControlCharacters } from "node:util";
import type { ParsedOperationInput } from "../../contract/index.ts";
import type { ImportedStatus } from "../../contract/operations/transfer.ts";
import { DomainError, getErrorMessage } from "../../core/errors/domain-error.ts";
import { formatCriterion, parseCriterion, validateCriteriaLimits } from "../../core/task/criteria.ts";
import { type Criterion, DEFAULT_TASK_FIELDS, type TaskFields } from "../../core/task/task-fields.ts";
import { deriveTitle } from "../../core/task/title.ts";
import { TASK_LIMITS, USER_ASSIGNEE } from "../../core/task/vocabulary.ts";
import { joinParagraphs } from "../../core/text/paragraphs.ts";
import { findDefaultProject, resolveProject } from "../../engine/projects/projects.ts";
import type { ExternalTask, ImportSource } from "../../integrations/import/source.ts";
import {
  inferDateOrder,
  isAmbiguousDate,
  parseImportedDate,
  parseImportedPriority,
  parseImportedStatus,
} from "../../integrations/import/value-parsers.ts";
import { normaliseTaskBody } from "../../storage/formats/task-body.ts";
import { normalizeKey } from "../../storage/formats/yaml.ts";
import type { Store } from "../../storage/store.ts";
import type { TransferDependencies } from "./dependencies.ts";

export type ImportInput = ParsedOperationInput<"import">;

export interface ConvertedTask {
  fields: TaskFields & { status: ImportedStatus };
  /** Descriptions of the changes made during conversion, with their reasons. */
  notes: string[];
}

const MAX_ESTIMATE_LENGTH = 20;
const MAX_ORIGIN_LENGTH = 500;
const MAX_LINK_COUNT = 1000;
const DESCRIPTION_TOO_LONG_MESSAGE = "Its description is over 1 MB.";

const toSingleLine = (text: string) =>
  stripVTControlCharacters(text)
    .toWellFormed()
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();

/** Prefixes `origin` with `site`, because two sites of the same tracker may use the same keys. */
export function qualifyOrigin({ site }: ImportInput, origin: string): string {
  return toSingleLine(site ? `${site}/${origin}` : origin);
}

/**
 * Converts the check of `criterion` to plain text, so that write access to the source does not allow running commands
 * on this machine.
 */
function stripCheck(criterion: Criterion): Criterion {
  return criterion.check
    ? parseCriterion(formatCriterion(criterion).replace(/\b(check):+/gi, "$1"))
    : criterion;
}

function resolveDateOrder({ tasks }: ImportSource, { dates }: ImportInput) {
  const order = dates ?? inferDateOrder(tasks.map(({ due }) => due ?? ""));
  const ambiguousTask = order ? undefined : tasks.find(({ due }) => isAmbiguousDate(due ?? ""));
  if (!ambiguousTask) return order;
  throw new DomainError(
    "invalid",
    `The due date "${ambiguousTask.due}" (${ambiguousTask.where}) is ambiguous: either number could be the month. Say which, with \`--dates day-first\` or \`--dates month-first\`.`,
  );
}

/**
 * Returns a function that resolves a task's project: `input.project`, else the project that contains the source
 * directory or has the same name, else the default project.
 */
function createProjectResolver(store: Store, input: ImportInput) {
  const [requestedProject, requestedDefault] = [input.project, input.defaultProject].map(
    (name) => name && resolveProject(store, name).name,
  );
  const projects = store.projects
    .listNames()
    .flatMap((name) => (store.projects.get(name)?.path ? resolveProject(store, name) : []));
  const defaultProject = requestedDefault ?? findDefaultProject(store);
  return ({ project: { name = "", path = "" } = {} }: ExternalTask) =>
    requestedProject ??
    projects.find((project) => `${path}/`.startsWith(`${project.path}/`))?.name ??
    projects.find((project) => normalizeKey(project.name) === normalizeKey(name))?.name ??
    defaultProject;
}

/**
 * Returns a function that converts one source task, or returns a string with the reason that the task cannot be
 * imported.
 */
export function createTaskConverter(
  deps: Pick<TransferDependencies, "store" | "agents">,
  source: ImportSource,
  input: ImportInput,
) {
  const dateOrder = resolveDateOrder(source, input);
  const selectTaskProject = createProjectResolver(deps.store, input);
  const shouldImportChecks = source.isNativeExport && input.checks;
  const agents = [USER_ASSIGNEE, ...deps.agents.listNames()];
  const statusMapping = new Map(
    Object.entries(input.statuses ?? {}).map(([sourceStatus, targetStatus]) => [
      normalizeKey(sourceStatus),
      targetStatus,
    ]),
  );

  return (task: ExternalTask): ConvertedTask | string => {
    const notes: string[] = [];
    const extras = [...(task.extras ?? [])];
    /** Appends a value that is invalid for its field to the prompt footer and records `reason` in `notes`. */
    const moveToExtras = (label: string, value: string, reason: string) => {
      extras.push([label, value]);
      notes.push(`${reason} It is kept under the prompt.`);
      return null;
    };
    const title = toSingleLine(task.title) || deriveTitle(task.prompt);
    if (!title) return "It has no title.";
    if (task.origin.length > MAX_ORIGIN_LENGTH) return "Its id is too long to be one.";
    if ([task.needs, task.blocks].some((keys = []) => keys.length > MAX_LINK_COUNT))
      return `It has over ${MAX_LINK_COUNT} links to other tasks.`;
    if (Buffer.byteLength(task.prompt) > TASK_LIMITS.promptBytes) return DESCRIPTION_TOO_LONG_MESSAGE;
    const isTitleLong = title.length > TASK_LIMITS.titleLength;
    if (isTitleLong) moveToExtras("title", title, `The title is over ${TASK_LIMITS.titleLength} characters.`);

    const status =
      statusMapping.get(normalizeKey(task.status)) ??
      task.mappedStatus ??
      parseImportedStatus(task.status || "backlog");
    if (!status)
      moveToExtras(
        "status",
        task.status,
        `The status "${task.status}" is unknown, so the task is in the backlog.`,
      );
    const priority =
      task.priority &&
      (parseImportedPriority(task.priority) ??
        moveToExtras("priority", task.priority, `The priority "${task.priority}" is unknown.`));
    const rawEstimate = toSingleLine(task.estimate ?? "");
    const estimate =
      rawEstimate.length > MAX_ESTIMATE_LENGTH
        ? moveToExtras("estimate", rawEstimate, "The estimate is too long.")
        : rawEstimate;
    const agent =
      task.agent &&
      (agents.find((name) => name === task.agent?.toLowerCase() || name === task.agent) ??
        moveToExtras("agent", task.agent, `There is no agent named "${task.agent}".`));

    const allLabels = [...new Set(task.labels?.map(toSingleLine))].filter(Boolean);
    const labels = allLabels
      .filter((label) => label.length <= TASK_LIMITS.labelLength)
      .slice(0, TASK_LIMITS.labels);
    if (labels.length < allLabels.length)
      moveToExtras(
        "labels",
        allLabels.join(", "),
        `The list of labels is past the limit of ${TASK_LIMITS.labels}, of ${TASK_LIMITS.labelLength} characters each.`,
      );

    let due: string | null = null;
    try {
      due = task.due ? parseImportedDate(task.due, dateOrder) : null;
    } catch (error) {
      moveToExtras("due", task.due ?? "", getErrorMessage(error));
    }

    const extraLines = extras.flatMap(([label, value]) =>
      value ? `- ${label}: ${value.replace(/\r?\n/g, "\n  ")}` : [],
    );
    const footer = extraLines.length > 0 && `## From ${source.format}\n\n${extraLines.join("\n")}`;
    const body = normaliseTaskBody(joinParagraphs(task.prompt.trimEnd(), footer));
    const sourceCriteria = [
      ...body.criteria,
      ...(task.criteria ?? []).map(toSingleLine).map(parseCriterion),
    ].filter(({ text }) => text);
    const checks = sourceCriteria.flatMap(({ check }) => (check ? `\`${check}\`` : [])).join(", ");
    if (checks)
      notes.push(
        shouldImportChecks
          ? `It brings checks, which the server will run: ${checks}.`
          : "Its checks are kept as words and will not run, as anyone could have written them.",
      );
    const criteria = shouldImportChecks ? sourceCriteria : sourceCriteria.map(stripCheck);
    if (Buffer.byteLength(body.prompt) > TASK_LIMITS.promptBytes) return DESCRIPTION_TOO_LONG_MESSAGE;

    const fields: ConvertedTask["fields"] = {
      ...DEFAULT_TASK_FIELDS,
      title: isTitleLong ? deriveTitle(title) : title,
      prompt: body.prompt,
      criteria,
      status: status ?? "backlog",
      project: selectTaskProject(task),
      agent: agent || null,
      priority: priority || DEFAULT_TASK_FIELDS.priority,
      labels,
      due,
      estimate: estimate || null,
      draft: task.draft ?? false,
      origin: qualifyOrigin(input, task.origin),
      source: "import",
    };
    return validateCriteriaLimits(criteria) ?? { fields, notes };
  };
}
