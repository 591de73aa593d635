/** Runs at bundle time, since building the contract's schemas would dominate the run time of a CLI command. */

import { type OperationName, operationEntries } from "../../contract/index.ts";
import type { Operation } from "../../contract/operation.ts";
import { getFullAccessWarning } from "../../contract/operations/tasks.ts";
import { listInputFields } from "../../contract/schemas/field-introspection.ts";
import type { InputField } from "../../contract/schemas/input-field.ts";

export interface OperationDescriptor extends Pick<Operation, "summary" | "route"> {
  name: OperationName;
  args: string[];
  fields: InputField[];
  /** The inputs for which the operation's `confirm` function must be called. */
  confirms: "none" | "full-access" | "any";
}

/** Returns the metadata that the CLI needs for each operation that the user can call. */
export function buildOperationDescriptors(): OperationDescriptor[] {
  return operationEntries
    .filter(([, { caller }]) => !caller)
    .map(([name, operation]) => ({
      name,
      summary: operation.summary,
      route: operation.route,
      args: operation.args ?? [],
      fields: listInputFields(operation).map(({ schema: _, ...field }) => field),
      confirms:
        operation.confirm === getFullAccessWarning ? "full-access" : operation.confirm ? "any" : "none",
    }));
}
