import type { OperationInput, OperationName, OperationOutput } from "../../contract/index.ts";

export type OutputRenderers = {
  [Name in OperationName]?: (output: OperationOutput<Name>, input: Partial<OperationInput<Name>>) => string;
};
export type OutputRenderer = (output: unknown, input: object) => string;
