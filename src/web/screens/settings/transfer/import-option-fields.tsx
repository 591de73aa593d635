import type { OperationInput } from "../../../../contract/index.ts";
import { useProjects } from "../../../api/queries.ts";
import { OptionalPicker, toPickerOptions } from "../../../ui/controls/picker.tsx";
import { SegmentedControl } from "../../../ui/controls/segmented-control.tsx";
import { Switch, TextField } from "../../../ui/forms/field.tsx";
import { Disclosure } from "../../../ui/text/code-block.tsx";

type ImportInput = OperationInput<"import">;

const DATE_ORDER_LABELS = { "": "Detect", "day-first": "Day first", "month-first": "Month first" };
const COLUMN_FIELD_LABELS = { title: "Title column", prompt: "Description column", status: "Status column" };

interface Props {
  options: ImportInput;
  isFile: boolean;
  /**
   * Whether the last request failed. If true, the CSV options start expanded, since they can fix a file that cannot be
   * parsed.
   */
  hasFailed: boolean;
  onChange(changes: ImportInput): void;
}

export function ImportOptionFields({ options, isFile, hasFailed, onChange }: Props) {
  const projects = useProjects().map(({ name }) => name);
  const { columns = {}, dates, encoding, site } = options;
  const setColumn = (field: string, heading: string) =>
    onChange({
      columns: Object.fromEntries(
        Object.entries({ ...columns, [field]: heading }).filter(([, text]) => text),
      ),
    });
  return (
    <>
      <div className="flex items-center justify-between gap-3">
        <span className="font-medium">Into</span>
        <OptionalPicker
          label="Project"
          emptyLabel="The matching project"
          options={toPickerOptions(projects)}
          value={options.project ?? null}
          onChange={(project) => onChange({ project: project ?? undefined })}
        />
      </div>
      <div className="-ml-2.5">
        <Switch
          label="Leave out what is done or cancelled"
          isOn={options.open ?? false}
          onChange={(open) => onChange({ open })}
        />
      </div>
      {isFile && (
        <Disclosure
          summary="How to read a CSV file"
          defaultOpen={hasFailed || Boolean(dates ?? encoding ?? site ?? options.columns)}
        >
          <SegmentedControl
            label="Dates"
            options={DATE_ORDER_LABELS}
            value={dates ?? ""}
            onChange={(order) => onChange({ dates: order || undefined })}
          />
          <div className="grid grid-cols-2 gap-3 sm:grid-cols-3">
            {Object.entries(COLUMN_FIELD_LABELS).map(([field, label]) => (
              <TextField
                key={field}
                label={label}
                placeholder="Detect"
                value={columns[field] ?? ""}
                onChange={(heading) => setColumn(field, heading)}
              />
            ))}
            <TextField
              label="Encoding"
              placeholder="utf-8"
              value={encoding ?? ""}
              onChange={(text) => onChange({ encoding: text.trim() || undefined })}
            />
            <TextField
              label="Jira or Linear site"
              placeholder="If you have several"
              value={site ?? ""}
              onChange={(text) => onChange({ site: text.trim() || undefined })}
            />
          </div>
        </Disclosure>
      )}
    </>
  );
}
