import type { Feature } from "../../engine/feature.ts";
import {
  buildComparisonView,
  type ComparisonDependencies,
  createComparison,
  keepCandidate,
} from "./comparison.ts";

/** Gives one brief to several agents, so that the user can keep the best result. */
export function createComparisonsFeature(deps: ComparisonDependencies) {
  return {
    handlers: {
      "compare.add": async (input, { actor, source }) =>
        buildComparisonView(deps, await createComparison(deps, input, { actor, source })),
      "compare.show": ({ id }) => buildComparisonView(deps, id),
      async "compare.keep"({ id }, { actor }) {
        await keepCandidate(deps, id, actor);
        return buildComparisonView(deps, id);
      },
    },
  } satisfies Feature;
}
