import { type ComponentType, useEffect, useState } from "react";
import { ErrorState } from "./layout/error-state.tsx";
import { LoadingSkeleton } from "./layout/loading-skeleton.tsx";

const loaders: (() => Promise<unknown>)[] = [];

/**
 * Creates a component whose code is excluded from the initial bundle. Unlike `lazy`, it renders synchronously once
 * prefetched, so no keystroke is lost and no fallback flashes.
 */
export function createDeferredComponent<Props extends object>(load: () => Promise<ComponentType<Props>>) {
  let LoadedComponent: ComponentType<Props> | undefined;
  async function loadComponent() {
    LoadedComponent = await load();
  }
  loaders.push(loadComponent);

  return function DeferredComponent(props: Props) {
    const [loadResult, setLoadResult] = useState<{ error?: unknown }>({});
    const needsLoad = !LoadedComponent;
    useEffect(() => {
      if (!needsLoad) return;
      loadComponent().then(
        () => setLoadResult({}),
        (error) => setLoadResult({ error }),
      );
    }, [needsLoad]);
    if (LoadedComponent) return <LoadedComponent {...props} />;
    return loadResult.error ? (
      <ErrorState error={loadResult.error} onRetry={() => location.reload()} />
    ) : (
      <LoadingSkeleton />
    );
  };
}

/** Loads the code of every deferred component. Errors are ignored here and reported when the component is rendered. */
export async function prefetchDeferredComponents(): Promise<void> {
  for (const load of loaders) await load().catch(() => undefined);
}
