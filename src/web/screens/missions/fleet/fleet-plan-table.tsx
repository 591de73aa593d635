import clsx from "clsx";
import { Star } from "lucide-react";
import type { FleetPlan } from "../../../../contract/operations/fleets.ts";
import { withCommander, withOperation } from "../../../../core/missions/fleet-plan.ts";
import type { FleetRow } from "../../../../core/task/task-schemas.ts";
import { useAgents } from "../../../api/queries.ts";
import { toAgentOptions } from "../../../task/labels.ts";
import { IconButton } from "../../../ui/controls/button.tsx";
import { OptionalPicker, Picker } from "../../../ui/controls/picker.tsx";

interface Props {
  rows: FleetRow[];
  operations: FleetPlan["operations"];
  onChange(rows: FleetRow[]): void;
}

export function FleetPlanTable({ rows, operations, onChange }: Props) {
  const agents = toAgentOptions(useAgents());
  const operationOptions = operations.map(({ id, title }) => {
    const assignedRowIndex = rows.findIndex((row) => row.operation === id);
    return {
      value: id,
      label: `${id} ${title}`,
      hint: assignedRowIndex < 0 ? "Orphaned" : `Terminal ${assignedRowIndex + 1}`,
    };
  });
  return (
    <div className="card max-h-[42vh] overflow-y-auto">
      <table aria-label="Fleet plan" className="w-full table-fixed">
        <thead>
          <tr className="border-b text-left text-faint text-xs *:py-1.5 *:font-medium">
            <th className="w-18 pl-3">Terminal</th>
            <th className="w-1/3 pl-2.5">Agent</th>
            <th className="pl-2.5">Operation</th>
          </tr>
        </thead>
        <tbody className="divide-y">
          {rows.map((row, index) => (
            <tr key={index} className="*:py-1">
              <td className="whitespace-nowrap pl-3 text-faint tabular-nums">
                <span className="inline-block w-6">{index + 1}</span>
                <IconButton
                  size="small"
                  icon={Star}
                  label={`Terminal ${index + 1} commands`}
                  aria-pressed={row.isCommander}
                  className={clsx("align-middle", row.isCommander && "text-link [&>svg]:fill-current")}
                  onPress={() => onChange(withCommander(rows, index))}
                />
              </td>
              <td>
                <Picker
                  variant="ghost"
                  label={`Agent of terminal ${index + 1}`}
                  options={agents}
                  value={row.agent || null}
                  onChange={(agent) => onChange(rows.with(index, { ...row, agent }))}
                />
              </td>
              <td className="pr-2">
                {row.isCommander ? (
                  <span className="px-2.5 font-medium">Commander</span>
                ) : (
                  <OptionalPicker
                    variant="ghost"
                    label={`Operation of terminal ${index + 1}`}
                    emptyLabel="Floater"
                    options={operationOptions}
                    value={row.operation}
                    onChange={(id) => onChange(withOperation(rows, index, id))}
                  />
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
