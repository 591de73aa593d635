import type { AgentRegistry } from "../../agents/registry.ts";
import { paginateItems } from "../../contract/pagination/paginate.ts";
import { buildLearningsSection } from "../../core/learning/learning-selection.ts";
import type { ChangeFeed } from "../../engine/events/change-feed.ts";
import type { Feature } from "../../engine/feature.ts";
import type { Runtime } from "../../engine/runtime/runtime.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import type { ViewBuilder } from "../../engine/views/view-builder.ts";
import type { Store } from "../../storage/store.ts";
import { EvalCaseService } from "./eval-cases.ts";
import { ExperimentRunner } from "./experiment-runner.ts";
import { getTaskLearnings, listScheduleRuns } from "./learning-history.ts";
import {
  adoptLearning,
  declineLearningProposal,
  getLearningSuggestions,
  mergeLearnings,
} from "./learning-maintenance.ts";
import { LearningService } from "./learning-service.ts";
import { repeatTask } from "./task-series.ts";

interface Dependencies {
  runtime: Runtime;
  feed: ChangeFeed;
  store: Store;
  agents: AgentRegistry;
  tasks: TaskService;
  views: ViewBuilder;
}

/** Learnings from reviews, repeated tasks, and the eval cases and experiments that measure a learning's effect. */
export function createLearningFeature(engineDeps: Dependencies) {
  const learnings = new LearningService(engineDeps);
  const cases = new EvalCaseService(engineDeps);
  const deps = { ...engineDeps, learnings, cases };
  const experiments = new ExperimentRunner(deps);
  return {
    handlers: {
      "task.repeat": async (input, context) => deps.views.toTaskView(await repeatTask(deps, input, context)),
      "task.learnings": ({ id }) => getTaskLearnings(deps, id),
      "schedule.scores": ({ name }) => paginateItems(listScheduleRuns(deps, name)),

      "learning.list": (input) => paginateItems(learnings.listMatching(input), input),
      "learning.add": (input) => learnings.addFromInput(input),
      "learning.edit": (input) => learnings.editFromInput(input),
      "learning.pin": ({ name }) => learnings.edit(name, { pinned: true }),
      "learning.unpin": ({ name }) => learnings.edit(name, { pinned: false }),
      "learning.retire": ({ name }) => learnings.edit(name, { retired: true }),
      "learning.restore": ({ name }) => learnings.edit(name, { retired: false }),
      "learning.suggest": () => getLearningSuggestions(learnings),
      "learning.merge": ({ names, text }) => mergeLearnings(learnings, names, text),
      "learning.adopt": ({ name, text }) => adoptLearning(deps, name, text),
      "learning.decline": ({ name }) => declineLearningProposal(learnings, name),

      "failure.list": ({ project, ...page }) => paginateItems(cases.listFailureClusters(project), page),
      "eval.list"({ project, ...page }) {
        const { items, ...pagination } = paginateItems(cases.list(project), page);
        return { items: items.map((evalCase) => cases.toView(evalCase)), ...pagination };
      },
      "eval.add": ({ fingerprint }) => cases.toView(cases.add(fingerprint)),
      "eval.remove"({ name }) {
        cases.remove(name);
        return { name };
      },

      "experiment.run": async (input) =>
        experiments.toView(await experiments.startExperiment(input.case, input.learning, input.runs)),
      "experiment.list"({ project, ...page }) {
        const { items, ...pagination } = paginateItems(experiments.list(project), page);
        return { items: items.map((experiment) => experiments.toView(experiment)), ...pagination };
      },
      "experiment.show": ({ name }) => experiments.toView(experiments.get(name)),
      "experiment.promote": ({ name, scope }) => experiments.toView(experiments.promoteLearning(name, scope)),
      "experiment.drop": ({ name }) => experiments.toView(experiments.dropLearning(name)),
    },
    hooks: {
      buildPromptSections(task) {
        learnings.files.sync();
        const selectedLearnings = experiments.getTrialLearnings(task) ?? learnings.selectForTask(task);
        const text = buildLearningsSection(selectedLearnings);
        return text ? [{ kind: "reference", text, given: { learnings: selectedLearnings } }] : [];
      },
    },
    start(disposables) {
      learnings.start(disposables);
      experiments.start(disposables);
    },
  } satisfies Feature;
}
