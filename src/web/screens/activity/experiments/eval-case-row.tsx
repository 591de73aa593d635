import { FlaskConical, Trash2 } from "lucide-react";
import { useState } from "react";
import type { EvalCaseView } from "../../../../contract/operations/experiments.ts";
import { MAX_RUNS_PER_ARM } from "../../../../core/learning/experiments.ts";
import type { TaskFailure } from "../../../../core/task/failures.ts";
import { pluralize } from "../../../../core/text/pluralize.ts";
import { sendCommand } from "../../../api/send-command.ts";
import { TaskLinks } from "../../../shared/learnings/task-links.tsx";
import { PERMISSION_OPTIONS } from "../../../task/labels.ts";
import { Button, IconButton } from "../../../ui/controls/button.tsx";
import { Picker } from "../../../ui/controls/picker.tsx";
import { InlineTextForm } from "../../../ui/forms/inline-text-form.tsx";
import { requestConfirmation } from "../../../ui/overlays/confirmation-dialog.tsx";
import { MessageText } from "../../../ui/text/message-text.tsx";

const RUN_COUNT_OPTIONS = [1, 3, MAX_RUNS_PER_ARM].map((runs) => ({
  value: String(runs),
  label: `${pluralize(runs, "run")} each way`,
}));

const HEADLINE_FORMATTERS: Record<TaskFailure["kind"], (subject: string) => string> = {
  check: (command) => `The check \`${command}\` fails`,
  audit: (criterion) => `The auditor finds this unmet: ${criterion}`,
  run: (agent) => `The run of ${agent} fails`,
};

export function FailureSummary({ failure: { kind, subject, gist: excerpt } }: { failure: TaskFailure }) {
  return (
    <>
      <p className="font-medium">
        <MessageText text={HEADLINE_FORMATTERS[kind](subject)} />
      </p>
      {excerpt && <p className="wrap-anywhere line-clamp-2 font-mono text-soft text-xs">{excerpt}</p>}
    </>
  );
}

export function EvalCaseRow({ evalCase }: { evalCase: EvalCaseView }) {
  const { name, title, source, project, agent, base, checks, permission, proposal } = evalCase;
  const [isOpen, setOpen] = useState(false);
  const [runs, setRuns] = useState("1");
  const permissionLabel = PERMISSION_OPTIONS.find(({ value }) => value === permission)?.label;

  async function removeEvalCase() {
    const confirmOptions = {
      title: `Remove ${name}?`,
      body: "Its experiments stay.",
      confirmLabel: "Remove",
      danger: true,
    };
    if (await requestConfirmation(confirmOptions)) await sendCommand("eval.remove", { name });
  }

  return (
    <fieldset aria-label={`Eval case ${name}`} className="min-w-0 grid grid-cols-1 gap-3 px-4 py-3">
      <div className="flex flex-wrap items-start gap-x-3 gap-y-2">
        <div className="grid min-w-0 flex-1 basis-60 grid-cols-1 gap-1">
          <p className="wrap-anywhere font-medium">{title}</p>
          <p className="text-faint text-xs/5">
            {source && (
              <>
                The brief of <TaskLinks ids={[source]} />,{" "}
              </>
            )}
            <MessageText
              text={`in ${project} at \`${base?.slice(0, 8)}\`${checks.length > 0 ? `, checked by \`${checks.join("`, `")}\`` : ""}`}
            />
          </p>
        </div>
        {!isOpen && (
          <div className="flex gap-1">
            <Button icon={FlaskConical} onPress={() => setOpen(true)}>
              Try a learning
            </Button>
            <IconButton icon={Trash2} label="Remove" onPress={removeEvalCase} />
          </div>
        )}
      </div>
      {isOpen && (
        <InlineTextForm
          label="The learning to try"
          submitLabel="Run experiment"
          initialText={proposal}
          draftKey={`experiment ${name}`}
          onSave={(learning) => sendCommand("experiment.run", { case: name, learning, runs: Number(runs) })}
          onClose={() => setOpen(false)}
        >
          <Picker label="Runs" options={RUN_COUNT_OPTIONS} value={runs} onChange={setRuns} />
          <span className="text-faint text-xs">
            Starts {Number(runs) * 2} tasks for {agent ?? "the default agent"} ({permissionLabel}), which may
            cost money.
          </span>
        </InlineTextForm>
      )}
    </fieldset>
  );
}
