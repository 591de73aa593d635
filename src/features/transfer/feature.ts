import type { Feature } from "../../engine/feature.ts";
import type { TransferDependencies } from "./dependencies.ts";
import { ImportService } from "./import-service.ts";

/** Import and export of tasks. The importer and the exporter are loaded on first use. */
export function createTransferFeature(deps: TransferDependencies) {
  const imports = new ImportService(deps);
  return {
    handlers: {
      import: (input, { signal }) => imports.run(input, signal()),
      "import.status": () => imports.progress,
      async export(input) {
        const { exportTasks } = await import("./export.ts");
        return exportTasks(deps.store, input);
      },
    },
    hooks: { isChangeUnpublished: (change) => imports.isImportWrite(change) },
    start: (disposables) => disposables.defer(() => imports.stop()),
  } satisfies Feature;
}
