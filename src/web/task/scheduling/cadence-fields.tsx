import { CalendarClock, Globe } from "lucide-react";
import { useUncachedApi } from "../../api/queries.ts";
import { Button } from "../../ui/controls/button.tsx";
import { OptionalPicker, toPickerOptions } from "../../ui/controls/picker.tsx";
import { SegmentedControl } from "../../ui/controls/segmented-control.tsx";
import { formatApiError } from "../../ui/text/format-api-error.ts";
import { ErrorMessage } from "../../ui/text/message-text.tsx";
import { useDebouncedValue } from "../../ui/text/time.tsx";
import { UpcomingFiringList } from "./schedule-indicators.tsx";

/** Keeps both `cron` and `every`, so that switching `kind` discards neither value. */
export interface CadenceDraft {
  kind: "cron" | "every";
  cron: string;
  every: string;
  tz: string | null;
}

const CADENCE_FIELD_CONFIGS = {
  cron: {
    label: "Cron expression",
    placeholder: "minute hour day month weekday",
    examples: { Nightly: "0 2 * * *", Weekdays: "0 9 * * 1-5", Mondays: "0 9 * * 1", Monthly: "0 9 1 * *" },
  },
  every: {
    label: "Repeat every",
    placeholder: "30m, 2h or 1d",
    examples: { "30 minutes": "30m", Hour: "1h", "6 hours": "6h", Day: "1d" },
  },
};

const TIME_ZONE_OPTIONS = toPickerOptions([...new Set(["UTC", ...Intl.supportedValuesOf("timeZone")])]);

export function toCadenceInput({ kind, cron, every, tz }: CadenceDraft) {
  return kind === "cron" ? { cron, tz } : { every, tz: null };
}

function CadencePreview({ draft }: { draft: CadenceDraft }) {
  const debouncedDraft = useDebouncedValue(draft);
  const hasExpression = debouncedDraft[debouncedDraft.kind].trim() !== "";
  const { data, error } = useUncachedApi("schedule.preview", toCadenceInput(debouncedDraft), hasExpression);
  return (
    <div
      role="status"
      aria-label="Preview"
      className="grid min-h-21 content-start gap-1.5 rounded-md bg-well px-3 py-2"
    >
      {error ? (
        <ErrorMessage text={formatApiError(error)} />
      ) : data ? (
        <>
          <p className="flex gap-1.5 font-medium">
            <CalendarClock className="mt-0.75 text-faint" />
            {data.words}
          </p>
          <UpcomingFiringList times={data.next} />
        </>
      ) : (
        <p className="text-faint">When it fires shows here, in words.</p>
      )}
    </div>
  );
}

export function CadenceFields({
  draft,
  onChange,
}: {
  draft: CadenceDraft;
  onChange(next: CadenceDraft): void;
}) {
  const { label, placeholder, examples } = CADENCE_FIELD_CONFIGS[draft.kind];
  const setExpression = (text: string) => onChange({ ...draft, [draft.kind]: text });
  return (
    <div className="grid grid-cols-1 gap-2">
      <SegmentedControl
        label="When"
        options={{ cron: "Cron", every: "Interval" }}
        value={draft.kind}
        onChange={(kind) => onChange({ ...draft, kind })}
      />
      <div className="flex flex-wrap items-center gap-1.5">
        <input
          aria-label={label}
          placeholder={placeholder}
          autoComplete="off"
          spellCheck={false}
          className="input w-auto flex-1 basis-40 font-mono text-xs"
          value={draft[draft.kind]}
          onChange={(event) => setExpression(event.target.value)}
        />
        {draft.kind === "cron" && (
          <OptionalPicker
            label="Time zone"
            emptyLabel="This machine's time"
            icon={Globe}
            options={TIME_ZONE_OPTIONS}
            value={draft.tz}
            onChange={(tz) => onChange({ ...draft, tz })}
          />
        )}
      </div>
      <div className="-my-0.5 flex flex-wrap gap-0.5">
        {Object.entries(examples).map(([name, text]) => (
          <Button
            key={name}
            size="small"
            variant="ghost"
            className="font-normal"
            onPress={() => setExpression(text)}
          >
            {name}
          </Button>
        ))}
      </div>
      <CadencePreview draft={draft} />
    </div>
  );
}
