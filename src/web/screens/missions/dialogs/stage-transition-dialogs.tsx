import { CircleX, Hand, type LucideIcon, Rocket } from "lucide-react";
import { Button as AriaButton } from "react-aria-components";
import type { MissionView } from "../../../../contract/views/missions.ts";
import { isInProgressStatus } from "../../../../core/task/vocabulary.ts";
import { pluralize } from "../../../../core/text/pluralize.ts";
import { useUncachedApi } from "../../../api/queries.ts";
import { QueryBoundary } from "../../../api/query-boundary.tsx";
import { useCommandSender } from "../../../api/send-command.ts";
import { needsVerification } from "../../../task/actions/task-commands.ts";
import { capitalizeText } from "../../../task/labels.ts";
import { Button } from "../../../ui/controls/button.tsx";
import { LoadingSkeleton } from "../../../ui/layout/loading-skeleton.tsx";
import { Dialog, DialogActions } from "../../../ui/overlays/dialog.tsx";
import { ErrorMessage, MessageText } from "../../../ui/text/message-text.tsx";
import { canAddOperations, closeMissionDialog, openMissionDialog } from "../mission-commands.ts";

interface ActivationOptionProps {
  icon: LucideIcon;
  title: string;
  text: string;
  autoFocus?: boolean;
  onPress(): void;
}

function ActivationOption({ icon: Icon, title, text, ...buttonProps }: ActivationOptionProps) {
  return (
    <AriaButton
      {...buttonProps}
      className="card flex gap-2.5 px-3 py-2.5 text-left hover:border-edge hover:bg-well"
    >
      <Icon className="mt-0.75 text-faint" />
      <span>
        <span className="block font-medium">{title}</span>
        <span className="text-faint text-xs">{text}</span>
      </span>
    </AriaButton>
  );
}

function ActivationOptions({ mission }: { mission: MissionView }) {
  const { name } = mission;
  const { send, error } = useCommandSender();
  const plan = useUncachedApi("mission.plan", { name }).data;
  const preview = plan
    ? `${pluralize(plan.size.count, "terminal")}, ${pluralize(plan.operations.length, "operation")}. `
    : "";

  async function activateManually() {
    if (await send("mission.move", { name, to: "active" })) closeMissionDialog();
  }

  async function openFleetPlan() {
    if (canAddOperations(mission) || (await send("mission.move", { name, to: "planned" })))
      openMissionDialog({ dialog: "dispatch", name });
  }

  return (
    <div className="grid grid-cols-1 gap-2">
      <ActivationOption
        icon={Hand}
        title="Manual"
        text="Starts nothing. You start or do each operation yourself."
        autoFocus
        onPress={activateManually}
      />
      <ActivationOption
        icon={Rocket}
        title="Fleet"
        text={`${preview}You see the plan before anything starts.`}
        onPress={openFleetPlan}
      />
      <ErrorMessage text={error} />
    </div>
  );
}

export function ActivateMissionDialog({ name }: { name: string }) {
  return (
    <Dialog title={`Make ${name} active`} onClose={closeMissionDialog}>
      <QueryBoundary query={useUncachedApi("mission.show", { name })}>
        {(mission) => <ActivationOptions mission={mission} />}
      </QueryBoundary>
    </Dialog>
  );
}

function CompletionGate({ mission }: { mission: MissionView }) {
  const { id, name, unmet, run, branch, operations } = mission;
  const { send, pending, error } = useCommandSender();
  // Forcing is also offered after an error, because the server may report unmet conditions that `unmet` lacks, for
  // example for a cancelled mission.
  const force = unmet.length > 0 || (error !== null && !run);
  const findOperationTitle = (item: string) =>
    operations.find((operation) => item.split(" ").includes(operation.id))?.title;
  async function completeMission() {
    if (await send("mission.move", { name, to: "completed", force })) closeMissionDialog();
  }
  return (
    <div className="grid grid-cols-1 gap-2">
      <p className="text-soft">
        {unmet.length > 0
          ? `The gate is not met. You can force it, and the timeline will say so.${operations.some(({ status }) => isInProgressStatus(status)) ? " Operations under way are stopped, and their work is kept." : ""}`
          : `The mission closes.${branch ? " Nothing is merged: its work stays on its branch." : ""}`}
      </p>
      {unmet.length > 0 && (
        <ul aria-label="Unmet" className="grid grid-cols-1 gap-1 rounded-md bg-well px-3 py-2">
          {unmet.map((item) => (
            <li key={item} className="flex gap-2">
              <CircleX className="mt-0.75 text-bad" />
              <MessageText
                text={[capitalizeText(item), findOperationTitle(item)].filter(Boolean).join(": ")}
              />
            </li>
          ))}
        </ul>
      )}
      <ErrorMessage text={error} />
      <DialogActions focusesCancel={force} onCancel={closeMissionDialog}>
        {needsVerification(mission) && (
          <Button
            size="large"
            onPress={async () => (await send("task.verify", { id })) && closeMissionDialog()}
          >
            Verify it
          </Button>
        )}
        <Button
          size="large"
          variant={force ? "danger" : "primary"}
          autoFocus={!force}
          isPending={pending !== null}
          onPress={completeMission}
        >
          {force ? "Force completion" : "Complete"}
        </Button>
      </DialogActions>
    </div>
  );
}

export function CompleteMissionDialog({ name }: { name: string }) {
  const missionQuery = useUncachedApi("mission.show", { name });
  return (
    <Dialog title={`Complete ${name}?`} role="alertdialog" onClose={closeMissionDialog}>
      {missionQuery.isFetchedAfterMount ? (
        <QueryBoundary query={missionQuery}>
          {(fetchedMission) => <CompletionGate mission={fetchedMission} />}
        </QueryBoundary>
      ) : (
        <LoadingSkeleton />
      )}
    </Dialog>
  );
}
