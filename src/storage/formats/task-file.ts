import { validateCriteriaLimits } from "../../core/task/criteria.ts";
import type { FrontmatterDefinition, FrontmatterValueTypes } from "../../core/task/field-definition.ts";
import { TASK_FIELD_TABLE } from "../../core/task/field-table.ts";
import { DEFAULT_TASK_FIELDS, getChangedFields, type TaskFields } from "../../core/task/task-fields.ts";
import { deriveTitle } from "../../core/task/title.ts";
import { TASK_LIMITS, USER_ASSIGNEE } from "../../core/task/vocabulary.ts";
import { FileError } from "../files/disk.ts";
import { createFrontmatterCodec, type FrontmatterFormat } from "./frontmatter.ts";
import { parseTaskBody, patchTaskBody, withOperationsSection } from "./task-body.ts";
import * as values from "./value-readers.ts";

type TaskFrontmatter = Omit<TaskFields, "prompt" | "criteria"> & { id: string | null; rev: number };

const READERS_BY_TYPE: {
  [Type in keyof FrontmatterValueTypes]: values.ValueReader<FrontmatterValueTypes[Type]>;
} = {
  string: values.readString,
  line: (raw) =>
    values
      .readString(raw)
      .split("\n")
      .map((line) => line.trim())
      .join(" "),
  name: values.readName,
  assignee: (raw) => values.readName(raw).replace(/^me$/i, USER_ASSIGNEE),
  taskId: values.readTaskId,
  date: values.readDate,
  boolean: values.readBoolean,
  count: values.readCount,
  amount: values.readAmount,
  stringList: values.readDelimitedList,
  taskIdList: (raw) => [
    ...new Set(values.readDelimitedList(raw).flatMap((item) => item.split(/\s+/).map(values.readTaskId))),
  ],
};

function createFieldFormat(definition: FrontmatterDefinition<unknown>) {
  const { aliases, isAlwaysWritten, keepsHash } = definition;
  const read =
    definition.type === "enum"
      ? values.createEnumReader(definition.options, definition.synonyms)
      : READERS_BY_TYPE[definition.type];
  return { read, aliases, isAlwaysWritten, keepsHash };
}

/** The front matter keys, in the order in which they are written. */
export const TASK_FIELD_FORMATS = {
  id: { read: values.readTaskId },
  ...Object.fromEntries(
    Object.entries(TASK_FIELD_TABLE).flatMap(([name, { file }]) =>
      file === "body" ? [] : [[name, createFieldFormat(file)]],
    ),
  ),
  rev: { read: values.readCount },
} as FrontmatterFormat<TaskFrontmatter>["fields"];

const { prompt: _prompt, criteria: _criteria, ...DEFAULT_FRONTMATTER } = DEFAULT_TASK_FIELDS;

const frontmatterCodec = createFrontmatterCodec<TaskFrontmatter>({
  defaults: { id: null, ...DEFAULT_FRONTMATTER, rev: 0 },
  fields: TASK_FIELD_FORMATS,
});

export interface TaskFile {
  id: string | null;
  /** The revision that the server last wrote to the file, or 0 if the server has never written the file. */
  rev: number;
  fields: TaskFields;
  hasTitle: boolean;
}

export function parseTaskFile(text: string): TaskFile {
  const { head, body } = frontmatterCodec.parse(text);
  const { id, rev, ...otherFields } = head;
  const { prompt, criteria } = parseTaskBody(body);
  if (Buffer.byteLength(prompt) > TASK_LIMITS.promptBytes) {
    throw new FileError(
      1,
      "The brief is over 1 MB. Put long material in a file in the project and refer to it.",
    );
  }
  const criteriaError = validateCriteriaLimits(criteria);
  if (criteriaError) throw new FileError(1, criteriaError);
  const title = head.title || deriveTitle(prompt) || criteria[0]?.text;
  if (!title) throw new FileError(1, "The file has neither a title nor a brief. Write what should be done.");
  return { id, rev, fields: { ...otherFields, title, prompt, criteria }, hasTitle: head.title !== "" };
}

type RevisionedTask = TaskFields & { id: string; rev: number };

/** Returns `text` with the minimal changes needed to match `task`. `current` is the parsed form of `text`. */
export function patchTaskFile(text: string, current: TaskFile, task: RevisionedTask): string {
  const { prompt, criteria, ...changes } = getChangedFields(current.fields, task);
  const missingFields = {
    ...(current.id === null && { id: task.id, status: task.status }),
    ...(!current.hasTitle && { title: task.title }),
  };
  const body = { prompt: task.prompt, criteria: task.criteria };
  const editBody =
    prompt === undefined && !criteria ? undefined : (oldBody: string) => patchTaskBody(oldBody, body);
  return frontmatterCodec.patch(text, { ...changes, ...missingFields, rev: task.rev }, editBody);
}

export function patchOperationsSection(text: string, section: string): string {
  return frontmatterCodec.patch(text, {}, (body) => withOperationsSection(body, section));
}

export function renderTaskFile(task: RevisionedTask): string {
  return patchTaskFile("", { id: null, rev: 0, fields: DEFAULT_TASK_FIELDS, hasTitle: false }, task);
}

/**
 * Extracts the task id from a file that does not parse, so that the id is not assigned to another task. Returns null if
 * neither `text` nor `fileName` has an id.
 */
export function extractClaimedId(text: string, fileName: string): string | null {
  const digits = /^\s*id\s*:\s*["']?T-0*([1-9]\d{0,8})\b/im.exec(text.slice(0, 4000))?.[1];
  return digits ? `T-${digits}` : parseIdFromFileName(fileName);
}

export function parseIdFromFileName(fileName: string): string | null {
  const digits = /(?:^|\/)T-([1-9]\d{0,8})(?!\d)[^/]*$/i.exec(fileName)?.[1];
  return digits ? `T-${digits}` : null;
}
