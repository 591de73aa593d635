/** Dialog for reviewing a fleet's plan before launch. Exactly the displayed rows are dispatched. */

import { Info, Rocket } from "lucide-react";
import { useEffect, useState } from "react";
import { navigate } from "wouter/use-browser-location";
import type { FleetPlan } from "../../../../contract/operations/fleets.ts";
import {
  describeAssignments,
  isValidFleetSize,
  listFleetSizeWarnings,
  MAX_FLEET_SIZE,
  resizeFleet,
  unassignClosedOperations,
} from "../../../../core/missions/fleet-plan.ts";
import type { FleetRow } from "../../../../core/task/task-schemas.ts";
import { pluralize } from "../../../../core/text/pluralize.ts";
import { useLiveApi } from "../../../api/queries.ts";
import { QueryBoundary } from "../../../api/query-boundary.tsx";
import { useCommandSender } from "../../../api/send-command.ts";
import { getMissionHref } from "../../../navigation/mission-routes.ts";
import { Button } from "../../../ui/controls/button.tsx";
import { Switch } from "../../../ui/forms/field.tsx";
import { Dialog, DialogActions } from "../../../ui/overlays/dialog.tsx";
import { ErrorMessage, MessageText } from "../../../ui/text/message-text.tsx";
import { FleetPlanTable } from "./fleet-plan-table.tsx";

function openFleetTerminals(name: string, onClose: () => void): void {
  onClose();
  navigate(getMissionHref(name, "terminals"));
}

function FleetPlanForm({ plan, onClose }: { plan: FleetPlan; onClose(): void }) {
  const { mission: name, size, operations, maxWorkers, agent } = plan;
  /** Null while the fleet size is derived from the operations. */
  const [sizeInput, setSizeInput] = useState(size.from === "mission" ? String(size.count) : null);
  const [editedRows, setEditedRows] = useState<FleetRow[]>([]);
  const { send, pending, error } = useCommandSender();
  const isValidSize = sizeInput === null || isValidFleetSize(Number(sizeInput));
  const terminalCount = sizeInput !== null && isValidSize ? Number(sizeInput) : size.derived;
  const { rows, closed: closedOperationIds } = unassignClosedOperations(
    resizeFleet(editedRows, terminalCount, operations, agent),
    operations,
  );

  const warnings = [
    ...listFleetSizeWarnings(
      { ...size, count: terminalCount, from: sizeInput === null ? "operations" : "launch" },
      maxWorkers,
    ),
    ...closedOperationIds.map((id) => `${id} is no longer open, so its row is a floater.`),
  ];

  async function launchFleet() {
    if (await send("mission.dispatch", { name, rows })) openFleetTerminals(name, onClose);
  }

  return (
    <div className="grid grid-cols-1 gap-3">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <label className="flex items-center gap-2 font-medium">
          Terminals
          <input
            type="number"
            min={1}
            max={MAX_FLEET_SIZE}
            aria-invalid={!isValidSize}
            className="input w-20!"
            value={sizeInput ?? terminalCount}
            onChange={(event) => setSizeInput(event.target.value)}
          />
        </label>
        <Switch
          label="Match operations"
          isOn={sizeInput === null}
          onChange={(isOn) => setSizeInput(isOn ? null : String(terminalCount))}
        />
        {sizeInput !== null && Number(sizeInput) !== size.derived && (
          <Button size="small" variant="ghost" onPress={() => setSizeInput(String(size.derived))}>
            Use {size.derived}
          </Button>
        )}
        <p className="ml-auto text-faint">
          {pluralize(rows.length, "terminal")}, {pluralize(operations.length, "operation")}
        </p>
      </div>
      <FleetPlanTable rows={rows} operations={operations} onChange={setEditedRows} />
      <p role="status" className="text-faint text-xs">
        {describeAssignments(rows, operations)}
      </p>
      {warnings.map((warning) => (
        <p key={warning} className="flex gap-1.5 text-soft">
          <Info className="mt-0.75" />
          <MessageText text={warning} />
        </p>
      ))}
      <ErrorMessage
        text={isValidSize ? error : `Give a whole number of terminals, from 1 to ${MAX_FLEET_SIZE}.`}
      />
      <div className="-mt-3">
        <DialogActions onCancel={onClose}>
          <Button
            size="large"
            variant="primary"
            icon={Rocket}
            isDisabled={!isValidSize}
            isPending={pending !== null}
            onPress={launchFleet}
          >
            Launch fleet
          </Button>
        </DialogActions>
      </div>
    </div>
  );
}

export function DispatchDialog({ name, onClose }: { name: string; onClose(): void }) {
  const planQuery = useLiveApi("mission.plan", { name });
  const isLive = planQuery.data?.isLive && !planQuery.isFetching;
  useEffect(() => {
    if (isLive) openFleetTerminals(name, onClose);
  }, [isLive, name, onClose]);
  return (
    <Dialog title={`Dispatch ${name}`} wide isForm onClose={onClose}>
      <QueryBoundary query={planQuery}>
        {(data) => <FleetPlanForm plan={data} onClose={onClose} />}
      </QueryBoundary>
    </Dialog>
  );
}
