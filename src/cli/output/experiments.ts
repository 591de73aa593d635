import type { EvalCaseView, ExperimentView } from "../../contract/operations/experiments.ts";
import { describeUsage } from "../../core/history/describe-event.ts";
import { EXPERIMENT_FINDING_LABELS } from "../../core/learning/experiments.ts";
import { joinParagraphs } from "../../core/text/paragraphs.ts";
import type { OutputRenderers } from "./renderers.ts";
import { formatDetails, formatTable, indentText } from "./table.ts";
import { formatPage } from "./tasks.ts";

function formatEvalCase({ name, title, source, project, base, checks, gist, file }: EvalCaseView): string {
  return formatDetails({
    Case: name,
    Brief: source ? `${title} (${source})` : title,
    From: `${project} at ${base?.slice(0, 12)}`,
    Checks: checks.join("; "),
    Failure: gist,
    File: file,
  });
}

function formatExperiment({ name, learning, trials, finding, usage, decision }: ExperimentView): string {
  const header = formatDetails({
    Experiment: name,
    Learning: learning,
    Finding: finding ? EXPERIMENT_FINDING_LABELS[finding] : "Still running",
    Cost: usage && describeUsage(usage),
    Decision: decision,
  });
  return `${header}\n${indentText(formatTable(trials.map(({ arm, task, outcome, detail }) => [arm, task, outcome, detail])))}`;
}

export const EXPERIMENT_RENDERERS: OutputRenderers = {
  "failure.list": (page) =>
    formatPage(
      page,
      formatTable([
        ["FINGERPRINT", "TASKS", "PROJECT", "CASE", "FAILURE"],
        ...page.items.map((cluster) => [
          ...[cluster.fingerprint, cluster.tasks.length, cluster.project, cluster.case],
          `${cluster.subject}: ${cluster.gist}`,
        ]),
      ]),
      "No recent failures.",
    ),
  "eval.list": (page) =>
    formatPage(
      page,
      joinParagraphs(...page.items.map(formatEvalCase)),
      "No eval cases. A failure that recurs becomes one.",
    ),
  "eval.add": formatEvalCase,
  "eval.remove": ({ name }) => `Removed ${name}.`,
  "experiment.list": (page) =>
    formatPage(page, joinParagraphs(...page.items.map(formatExperiment)), "No experiments."),
  "experiment.run": formatExperiment,
  "experiment.show": formatExperiment,
  "experiment.promote": formatExperiment,
  "experiment.drop": formatExperiment,
};
