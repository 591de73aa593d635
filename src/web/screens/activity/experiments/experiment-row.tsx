import { Check, CircleAlert, CircleSlash, LoaderCircle, type LucideIcon, X } from "lucide-react";
import type { ExperimentView } from "../../../../contract/operations/experiments.ts";
import {
  EXPERIMENT_ARMS,
  EXPERIMENT_FINDING_LABELS,
  type ExperimentArm,
  type ExperimentFinding,
  type ExperimentTrial,
  MIN_CONCLUSIVE_TRIAL_COUNT,
} from "../../../../core/learning/experiments.ts";
import { sendCommand } from "../../../api/send-command.ts";
import { TaskLinks } from "../../../shared/learnings/task-links.tsx";
import { StatusPill } from "../../../task/indicators/task-indicators.tsx";
import { capitalizeText, formatShortUsage } from "../../../task/labels.ts";
import { Badge, type Tone } from "../../../ui/badge.tsx";
import { Button } from "../../../ui/controls/button.tsx";
import { DropdownMenu, MenuItem } from "../../../ui/controls/menu.tsx";
import { MessageText } from "../../../ui/text/message-text.tsx";
import { RelativeTime } from "../../../ui/text/time.tsx";

const TRIAL_OUTCOME_PILLS: Record<
  ExperimentTrial["outcome"],
  { label: string; icon: LucideIcon; tone: Tone }
> = {
  running: { label: "Running", icon: LoaderCircle, tone: "working" },
  waiting: { label: "Needs you", icon: CircleAlert, tone: "needs" },
  passed: { label: "Passed", icon: Check, tone: "good" },
  failed: { label: "Failed", icon: X, tone: "bad" },
  void: { label: "No result", icon: CircleSlash, tone: "neutral" },
};

const FINDING_TONES: Partial<Record<ExperimentFinding, Tone>> = { helps: "good", harms: "bad" };

const SCOPE_LABELS = {
  project: "For the project",
  agent: "For the agent",
  series: "For the task's repeats",
} as const;

function ArmResults({ arm, trials }: { arm: ExperimentArm; trials: ExperimentTrial[] }) {
  const title = `${capitalizeText(arm)} the learning`;
  return (
    <fieldset
      aria-label={title}
      className="min-w-0 grid grid-cols-1 content-start gap-1.5 rounded-md bg-well px-3 py-2 text-xs"
    >
      <p className="font-medium">{title}</p>
      {trials.map((trial) => (
        <div key={trial.run}>
          <p className="flex items-center gap-2">
            <StatusPill {...TRIAL_OUTCOME_PILLS[trial.outcome]} />
            {trial.task && <TaskLinks ids={[trial.task]} />}
            {(trial.tokens > 0 || trial.cost !== null) && (
              <span className="ml-auto text-faint">{formatShortUsage(trial)}</span>
            )}
          </p>
          <p className="wrap-anywhere line-clamp-2 text-faint">{trial.detail}</p>
        </div>
      ))}
    </fieldset>
  );
}

export function ExperimentRow({ experiment }: { experiment: ExperimentView }) {
  const { name, learning, trials, finding, usage, decision, at } = experiment;
  return (
    <fieldset
      aria-label={`Experiment ${name}`}
      className="min-w-0 @container grid grid-cols-1 gap-2.5 px-4 py-3"
    >
      <p className="flex flex-wrap items-center gap-2 text-faint text-xs">
        {finding && <Badge tone={FINDING_TONES[finding]}>{EXPERIMENT_FINDING_LABELS[finding]}</Badge>}
        <span className="truncate">On {experiment.case}</span>
        {at && <RelativeTime at={at} timeStyle="ago" />}
      </p>
      <MessageText text={learning} />
      <div className="grid @md:grid-cols-2 grid-cols-1 gap-2">
        {EXPERIMENT_ARMS.map((arm) => (
          <ArmResults key={arm} arm={arm} trials={trials.filter((trial) => trial.arm === arm)} />
        ))}
      </div>
      <div className="flex flex-wrap items-center gap-1.5">
        <p className="min-w-0 flex-1 text-faint text-xs">
          {usage ? `${formatShortUsage(usage)} in all.` : finding && "The agent reported no cost."}
          {finding &&
            !decision &&
            trials.length < EXPERIMENT_ARMS.length * MIN_CONCLUSIVE_TRIAL_COUNT &&
            ` With under ${MIN_CONCLUSIVE_TRIAL_COUNT} runs each way, that can be luck.`}
        </p>
        {decision ? (
          <Badge>{capitalizeText(decision)}</Badge>
        ) : (
          <>
            <Button onPress={() => sendCommand("experiment.drop", { name })}>
              {finding ? "Drop" : "Stop and drop"}
            </Button>
            {finding && (
              <DropdownMenu
                aria-label="Promote"
                trigger={
                  <Button variant={finding === "helps" || finding === "may-help" ? "primary" : "plain"}>
                    Promote
                  </Button>
                }
              >
                {(["project", "agent", "series"] as const).map((scope) => (
                  <MenuItem
                    key={scope}
                    label={SCOPE_LABELS[scope]}
                    onAction={() => sendCommand("experiment.promote", { name, scope })}
                  />
                ))}
              </DropdownMenu>
            )}
          </>
        )}
      </div>
    </fieldset>
  );
}
