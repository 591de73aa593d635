/** The type of an entry in `TASK_FIELD_TABLE`. */
import type { z } from "zod";

/** The syntaxes of a front matter value, each with the type that it parses to. */
export interface FrontmatterValueTypes {
  string: string;
  /** A string whose lines are joined with spaces. */
  line: string;
  /** The name of a resource, with an optional leading `@`. */
  name: string;
  /** The name of an agent, or `me` in any case. */
  assignee: string;
  taskId: string;
  date: string;
  boolean: boolean;
  /** A non-negative integer. */
  count: number;
  /** A positive number, such as `$2.50` or `500k`. */
  amount: number;
  stringList: string[];
  taskIdList: string[];
}

type FrontmatterSyntax<Value> =
  | {
      [Type in keyof FrontmatterValueTypes]: FrontmatterValueTypes[Type] extends Value
        ? { type: Type }
        : never;
    }[keyof FrontmatterValueTypes]
  | {
      type: "enum";
      options: readonly (Value & string)[];
      /** Alternative spellings that are accepted for each option. */
      synonyms?: Partial<Record<Value & string, string[]>>;
    };

export interface FrontmatterKeyOptions {
  /** Alternative keys that are accepted for this field. */
  aliases?: string[];
  /** If true, the field is written even when it has its default value. */
  isAlwaysWritten?: boolean;
  /** If true, `#12` in `title: Fix issue #12` is part of the value, not a YAML comment. */
  keepsHash?: boolean;
}

export type FrontmatterDefinition<Value> = FrontmatterSyntax<Value> & FrontmatterKeyOptions;

/** A `card` field is in every card and in the task view. A `detail` field is only in the task view. */
export type TaskFieldView = "card" | "detail";

interface TaskFieldDefinition<Schema extends z.ZodType, Input, View> {
  /** The schema of the value in events and views. Stored values may be outside the limits of `input`. */
  schema: Schema;
  default: NoInfer<z.output<Schema>>;
  /**
   * The schema of the field in `task.add` and `task.edit`, or null if those operations do not set the field directly.
   * The schema's description is the help text of the CLI flag.
   */
  input: Input;
  /** The format of the front matter key, which is the field's name, or `body` for a part of the Markdown body. */
  file: NoInfer<FrontmatterDefinition<z.output<Schema>>> | "body";
  view: View;
}

/** Returns `definition` unchanged. The compiler checks its `default`, `input` and `file` against its `schema`. */
export function defineTaskField<
  Schema extends z.ZodType,
  Input extends z.ZodType<z.output<Schema>> | null,
  View extends TaskFieldView,
>(definition: TaskFieldDefinition<Schema, Input, View>) {
  return definition;
}
