import { FileUp } from "lucide-react";
import { useRef, useState } from "react";
import { FileTrigger } from "react-aria-components";

import type { OperationInput } from "../../../../contract/index.ts";
import type { ImportReport } from "../../../../contract/operations/transfer.ts";
import { pluralize } from "../../../../core/text/pluralize.ts";
import { useApi } from "../../../api/queries.ts";
import { useCommandSender } from "../../../api/send-command.ts";
import { readUploads } from "../../../task/brief/attachments.tsx";
import { formatCount } from "../../../ui/badge.tsx";
import { Button } from "../../../ui/controls/button.tsx";
import { SegmentedControl } from "../../../ui/controls/segmented-control.tsx";
import { TextField } from "../../../ui/forms/field.tsx";
import { PageSection } from "../../../ui/layout/page-section.tsx";
import { showErrorToast } from "../../../ui/overlays/toast.tsx";
import { ErrorMessage } from "../../../ui/text/message-text.tsx";
import { ImportOptionFields } from "./import-option-fields.tsx";
import { ImportReportView } from "./import-report-view.tsx";

type ImportInput = OperationInput<"import">;

const IMPORT_SOURCE_LABELS = { file: "A file", path: "A folder", github: "GitHub" };
const MAX_UPLOAD_BYTES = 50_000_000;

const PATH_FIELDS = {
  path: {
    label: "Path",
    placeholder: "~/code/shop",
    hint: "A repository with a Backlog.md board, or Vibe Kanban's folder, on the machine that runs the server.",
  },
  github: {
    label: "Repository",
    placeholder: "owner/name",
    hint: "Its issues come in. A private repository needs GitHub to be connected.",
  },
};

function ImportProgressBar() {
  const { step, done = 0, total } = useApi("import.status", {}).data ?? {};
  const countText = done > 0 ? ` ${formatCount(done)}${total ? ` of ${formatCount(total)}` : ""}` : "";
  return (
    <label className="flex flex-1 items-center gap-3 text-faint text-xs">
      <progress
        className="h-1.5 w-32 accent-accent"
        value={total ? done : undefined}
        max={total ?? undefined}
      />
      {(step === "writing" ? "Writing" : "Reading") + countText}
    </label>
  );
}

export function ImportForm() {
  const [source, setSource] = useState<keyof typeof IMPORT_SOURCE_LABELS>("file");
  const [options, setOptions] = useState<ImportInput>({});
  const [report, setReport] = useState<ImportReport | null>(null);

  const changeCount = useRef(0);
  const form = useCommandSender();

  /** Applies `changes` and clears the preview, which is valid only for the options that produced it. */
  function updateOptions(changes: ImportInput) {
    changeCount.current++;
    setOptions({ ...options, ...changes });
    setReport(null);
  }

  async function runImport(dryRun: boolean, changes: ImportInput = {}) {
    if (form.pending) return;
    const requestedOptions = { ...options, ...changes };
    setOptions(requestedOptions);
    const initialChangeCount = changeCount.current;
    const newReport = await form.send("import", {
      ...requestedOptions,
      path: requestedOptions.path?.trim(),
      dryRun,
    });
    // Ignore a preview whose options have changed since the request, and keep the current preview if an import fails.
    if (dryRun ? changeCount.current === initialChangeCount : newReport) setReport(newReport);
  }

  async function handleFileSelect(file: File | undefined) {
    if (file && file.size > MAX_UPLOAD_BYTES)
      return showErrorToast(`${file.name} is over 50 MB. Import it by its path.`);
    const [upload] = (file && (await readUploads([file]))) ?? [];
    if (upload) await runImport(true, { upload, statuses: undefined });
  }

  const canImport = report?.dryRun && report.imported > 0;
  return (
    <PageSection title="Import">
      <form
        className="grid grid-cols-1 gap-3 px-4 py-3"
        onSubmit={(event) => {
          event.preventDefault();
          runImport(true);
        }}
      >
        <SegmentedControl
          label="From"
          options={IMPORT_SOURCE_LABELS}
          value={source}
          onChange={(next) => {
            setSource(next);
            updateOptions({ path: undefined, upload: undefined, statuses: undefined });
          }}
        />
        {source === "file" ? (
          <div className="flex items-center justify-between gap-3">
            <p className={options.upload ? "truncate font-mono text-xs" : "text-faint text-xs"}>
              {options.upload?.name ??
                "CSV from Jira, Linear or a spreadsheet, an export from here, or Vibe Kanban's db.sqlite."}
            </p>
            <FileTrigger onSelect={(files) => handleFileSelect(files?.[0])}>
              <Button icon={FileUp}>Choose a file</Button>
            </FileTrigger>
          </div>
        ) : (
          <TextField
            mono
            {...PATH_FIELDS[source]}
            value={options.path ?? ""}
            onChange={(path) => updateOptions({ path })}
          />
        )}
        <ImportOptionFields
          options={options}
          isFile={source !== "github"}
          hasFailed={form.error !== null}
          onChange={updateOptions}
        />
        <ErrorMessage text={form.error} />
        <div className="flex items-center justify-end gap-2">
          {form.pending && <ImportProgressBar />}
          <Button
            type="submit"
            variant={report ? "plain" : "primary"}
            isDisabled={!options.upload && !options.path?.trim()}
          >
            Preview
          </Button>
          {canImport && (
            <Button variant="primary" onPress={() => runImport(false)}>
              Import {pluralize(report.imported, "task")}
            </Button>
          )}
        </div>
      </form>
      {report && (
        <ImportReportView
          report={report}
          onRemap={(from, to) => runImport(true, { statuses: { ...options.statuses, [from]: to } })}
        />
      )}
    </PageSection>
  );
}
