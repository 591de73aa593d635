/** An experiment runs one eval case with and without a learning. Each run is one trial. */
import type { Task } from "../task/task.ts";
import { isInProgressStatus } from "../task/vocabulary.ts";

export const EXPERIMENT_ARMS = ["without", "with"] as const;
export type ExperimentArm = (typeof EXPERIMENT_ARMS)[number];

/** A `void` trial is excluded from the result: the trial was stopped, or its checks could not run. */
export const TRIAL_OUTCOMES = ["running", "waiting", "passed", "failed", "void"] as const;
export const EXPERIMENT_FINDINGS = [
  "helps",
  "may-help",
  "no-difference",
  "may-harm",
  "harms",
  "inconclusive",
] as const;
export type ExperimentFinding = (typeof EXPERIMENT_FINDINGS)[number];
export const EXPERIMENT_DECISIONS = ["promoted", "dropped"] as const;
export const MAX_RUNS_PER_ARM = 5;
/**
 * Agent results vary between runs, so a difference is only tentative if an arm has fewer valid trials than this
 * minimum.
 */
export const MIN_CONCLUSIVE_TRIAL_COUNT = 3;

export const EXPERIMENT_FINDING_LABELS: Record<ExperimentFinding, string> = {
  helps: "It helps",
  "may-help": "It may help",
  "no-difference": "No difference",
  "may-harm": "It may harm",
  harms: "It harms",
  inconclusive: "Inconclusive",
};

export interface ExperimentTrial {
  arm: ExperimentArm;
  run: number;
  task: string | null;
  outcome: (typeof TRIAL_OUTCOMES)[number];
  detail: string;
  tokens: number;
  cost: number | null;
}

export function hasTrialEnded({ outcome }: Pick<ExperimentTrial, "outcome">): boolean {
  return outcome !== "running" && outcome !== "waiting";
}

/** Derives the outcome of a trial from `task`, which is null if the task was deleted. */
export function getTrialOutcome(task: Task | null): Pick<ExperimentTrial, "outcome" | "detail"> {
  if (!task) return { outcome: "void", detail: "Its task is gone" };
  const { status, verification, failures } = task;
  const failedOutcome = { outcome: "failed", detail: failures.at(-1)?.gist || "Its checks failed" } as const;
  // Without a session the agent never received the brief, so the trial is void.
  if (task.hasFailed && !task.run && status !== "queued")
    return task.session ? failedOutcome : { ...failedOutcome, outcome: "void" };
  if (isInProgressStatus(status))
    return { outcome: status === "waiting" ? "waiting" : "running", detail: "" };
  if (status !== "review" && status !== "done") return { outcome: "void", detail: "It was stopped" };
  const verdicts = [
    ...(verification?.results.map(({ passed }) => passed) ?? []),
    ...(verification?.audit.map(({ met }) => met) ?? []),
  ];
  if (verdicts.includes(false)) return failedOutcome;
  if (verification?.error) return { outcome: "void", detail: verification.error };
  if (task.cause === "unfinished") return { outcome: "failed", detail: "Its turn was cut short" };
  const detail = verdicts.length > 0 ? `${verdicts.length}/${verdicts.length} checks` : "It delivered";
  return { outcome: "passed", detail };
}

/** Compares the pass rates of the two arms. Returns null until every trial has ended. */
export function getExperimentFinding(trials: ExperimentTrial[]): ExperimentFinding | null {
  if (!trials.every(hasTrialEnded)) return null;
  const arms = EXPERIMENT_ARMS.map((arm) =>
    trials.filter((trial) => trial.arm === arm && trial.outcome !== "void"),
  );
  const [baselinePassRate = 0, treatmentPassRate = 0] = arms.map(
    (validTrials) => validTrials.filter(({ outcome }) => outcome === "passed").length / validTrials.length,
  );
  if (Number.isNaN(baselinePassRate + treatmentPassRate)) return "inconclusive";
  if (treatmentPassRate === baselinePassRate) return "no-difference";
  if (arms.some((validTrials) => validTrials.length < MIN_CONCLUSIVE_TRIAL_COUNT))
    return treatmentPassRate > baselinePassRate ? "may-help" : "may-harm";
  return treatmentPassRate > baselinePassRate ? "helps" : "harms";
}
