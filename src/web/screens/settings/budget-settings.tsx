import { useApi } from "../../api/queries.ts";
import { QueryBoundary } from "../../api/query-boundary.tsx";
import { sendCommand } from "../../api/send-command.ts";
import { formatCount } from "../../ui/badge.tsx";
import { InlineInput } from "../../ui/forms/field.tsx";
import { PageSection, SettingRow } from "../../ui/layout/page-section.tsx";
import { showErrorToast } from "../../ui/overlays/toast.tsx";
import { AddItemForm, RemovableItem } from "./list-components.tsx";

const CAP_GROUPS = {
  "Each day": [
    [
      "budget.dayCost",
      "Dollars a day",
      "For all agents together. Work pauses until you allow more, or midnight.",
    ],
    ["budget.dayTokens", "Tokens a day", "This also holds agents that report no price."],
  ],
  "Each task": [
    ["budget.taskCost", "Dollars a task", "For a task that sets no cap of its own. It stops and asks."],
    ["budget.taskTokens", "Tokens a task", "For a task that sets no cap of its own."],
  ],
} as const;

const NUMBER_INPUT_CLASSES = "input w-32 text-right tabular-nums";

const setPrice = (name: string, value: string | null) =>
  sendCommand("config.set", { key: `prices.${name}`, value });

async function addPrice([name = "", price = ""]: string[]) {
  return price.trim() ? setPrice(name.trim(), price) : showErrorToast("Give its price, such as 3.");
}

export function BudgetSettings() {
  return (
    <QueryBoundary query={useApi("config.show", {})}>
      {(settings) => (
        <>
          {Object.entries(CAP_GROUPS).map(([title, caps]) => (
            <PageSection
              key={title}
              title={title}
              action={<p className="text-faint text-xs">Type “off” for no cap</p>}
            >
              {caps.map(([key, label, hint]) => {
                const cap = settings[key];
                return (
                  <SettingRow key={key} label={label} hint={hint}>
                    <InlineInput
                      label={label}
                      className={NUMBER_INPUT_CLASSES}
                      saved={cap === null ? "off" : formatCount(cap)}
                      onSave={(value) => sendCommand("config.set", { key, value })}
                    />
                  </SettingRow>
                );
              })}
            </PageSection>
          ))}
          <PageSection title="Prices">
            {Object.entries(settings.prices).map(([name, price]) => (
              <RemovableItem key={name} name={name} onRemove={() => setPrice(name, null)}>
                <InlineInput
                  label={`Price of ${name}`}
                  inputMode="decimal"
                  className={NUMBER_INPUT_CLASSES}
                  saved={String(price)}
                  onSave={(value) => setPrice(name, value)}
                />
              </RemovableItem>
            ))}
            <AddItemForm
              hint="Dollars for a million tokens, for a model or agent that reports no price. Costs from this table are marked as estimates."
              fields={[
                { label: "Model or agent", placeholder: "model or agent" },
                { label: "Dollars for a million tokens", placeholder: "3.00" },
              ]}
              onAdd={addPrice}
            />
          </PageSection>
        </>
      )}
    </QueryBoundary>
  );
}
