import type { OperationName } from "../../contract/index.ts";
import { COMMON_RENDERERS } from "./common.ts";
import { type CliInvocation, printResult } from "./invocation.ts";
import type { OutputRenderer } from "./renderers.ts";

export async function printOperationOutput(
  invocation: CliInvocation,
  name: OperationName,
  output: unknown,
  input: object = {},
): Promise<void> {
  const commonRenderer = COMMON_RENDERERS[name] as OutputRenderer | undefined;
  const renderersModule = invocation.json || commonRenderer ? null : await import("./index.ts");
  printResult(
    invocation,
    output,
    () =>
      commonRenderer?.(output, input) ?? renderersModule?.formatOperationOutput(name, output, input) ?? "",
  );
}
