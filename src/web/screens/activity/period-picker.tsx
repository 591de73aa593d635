import { CalendarRange } from "lucide-react";
import type { Spend } from "../../../contract/views/admission.ts";
import { updateSearchParameters, useSearchParameters } from "../../navigation/search-parameters.ts";
import { formatShortUsage } from "../../task/labels.ts";
import { Picker } from "../../ui/controls/picker.tsx";

const PERIOD_DAY_OPTIONS = ["7", "14", "30", "90"] as const;

export function usePeriodDays(): number {
  return Number(useSearchParameters().getAllowedValues("days", PERIOD_DAY_OPTIONS)[0] ?? 14);
}

export function PeriodPicker() {
  return (
    <Picker
      label="Period"
      icon={CalendarRange}
      options={PERIOD_DAY_OPTIONS.map((value) => ({ value, label: `Last ${value} days` }))}
      value={String(usePeriodDays())}
      onChange={(days) => updateSearchParameters({ days })}
    />
  );
}

/** Formats `spend` compactly. Unpriced usage is shown as a token count, never as zero cost. */
export function formatShortSpend(spend: Spend): string {
  if (spend.cost === null && spend.tokens === 0) return "Nothing";
  const unpriced =
    spend.cost !== null && spend.unpriced > 0 && formatShortUsage({ tokens: spend.unpriced, cost: null });
  return [formatShortUsage({ ...spend, unpriced: 0 }), unpriced].filter(Boolean).join(" + ");
}
