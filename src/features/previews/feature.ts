import type { Feature } from "../../engine/feature.ts";
import { type PreviewDependencies, PreviewService } from "./preview-service.ts";

/** Runs a project's dev command on the work of a task in review. */
export function createPreviewsFeature(deps: PreviewDependencies) {
  const previews = new PreviewService(deps);
  return {
    handlers: {
      "preview.start": ({ id }) => previews.startPreview(id),
      "preview.show": ({ id }) => previews.getView(id),
      "preview.stop": ({ id }) => previews.stopPreview(id),
    },
    hooks: { isWorktreeInUse: (id) => previews.isRunning(id) },
    start: (disposables) => previews.start(disposables),
  } satisfies Feature;
}
