/** The schemas, types and defaults that are derived from `TASK_FIELD_TABLE`. */
import { z } from "zod";
import type { TaskFieldView } from "./field-definition.ts";
import { TASK_FIELD_TABLE } from "./field-table.ts";

type FieldTable = typeof TASK_FIELD_TABLE;
type FieldName = keyof FieldTable;

/** Maps the name of each field whose definition extends `Filter` to the definition's `Property`. */
type FieldTableColumn<Property extends keyof FieldTable[FieldName], Filter = unknown> = {
  [Name in keyof FieldTable as FieldTable[Name] extends Filter ? Name : never]: FieldTable[Name][Property];
};

const TASK_FIELD_NAMES = Object.keys(TASK_FIELD_TABLE) as FieldName[];

function selectColumn(property: keyof FieldTable[FieldName], names = TASK_FIELD_NAMES): unknown {
  return Object.fromEntries(names.map((name) => [name, TASK_FIELD_TABLE[name][property]]));
}

export const taskFieldsSchema = z.object(selectColumn("schema") as FieldTableColumn<"schema">);
export type TaskFields = z.infer<typeof taskFieldsSchema>;

export const criterionSchema = taskFieldsSchema.shape.criteria.element;
export type Criterion = z.infer<typeof criterionSchema>;

export const DEFAULT_TASK_FIELDS = selectColumn("default") as TaskFields;

/** The input schema of each field that has one. */
export const taskFieldInputShape = selectColumn(
  "input",
  TASK_FIELD_NAMES.filter((name) => TASK_FIELD_TABLE[name].input !== null),
) as FieldTableColumn<"input", { input: z.ZodType }>;

function listViewFieldNames(view: TaskFieldView): FieldName[] {
  return TASK_FIELD_NAMES.filter((name) => TASK_FIELD_TABLE[name].view === view);
}

export const cardFieldShape = selectColumn("schema", listViewFieldNames("card")) as FieldTableColumn<
  "schema",
  { view: "card" }
>;

const DETAIL_FIELD_NAMES = listViewFieldNames("detail");

export const detailFieldShape = selectColumn("schema", DETAIL_FIELD_NAMES) as FieldTableColumn<
  "schema",
  { view: "detail" }
>;
type DetailFields = Pick<TaskFields, keyof typeof detailFieldShape>;

/** Returns the fields that the task view has in addition to the card's fields. */
export function pickDetailFields(fields: TaskFields): DetailFields {
  return Object.fromEntries(DETAIL_FIELD_NAMES.map((name) => [name, fields[name]])) as DetailFields;
}

/** Returns the fields of `next` that differ from `previous`. */
export function getChangedFields(previous: TaskFields, next: Partial<TaskFields>): Partial<TaskFields> {
  const changedNames = TASK_FIELD_NAMES.filter(
    (name) => next[name] !== undefined && JSON.stringify(next[name]) !== JSON.stringify(previous[name]),
  );
  return Object.fromEntries(changedNames.map((name) => [name, next[name]]));
}
