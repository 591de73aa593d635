import { Download } from "lucide-react";
import { useState } from "react";
import { formatExportFile } from "../../../../contract/export-file.ts";
import { pluralize } from "../../../../core/text/pluralize.ts";
import { sendCommand } from "../../../api/send-command.ts";
import { Button } from "../../../ui/controls/button.tsx";
import { downloadTextFile } from "../../../ui/download-text-file.ts";
import { PageSection, SettingRow } from "../../../ui/layout/page-section.tsx";
import { showToast } from "../../../ui/overlays/toast.tsx";
import { ImportForm } from "./import-form.tsx";

const EXPORT_FORMATS = {
  csv: { label: "CSV", type: "text/csv", hint: "For a spreadsheet. Text stays text, and it imports again." },
  json: {
    label: "JSON",
    type: "application/json",
    hint: "For scripts, with criteria, summaries, scores and spend.",
  },
};

function ExportRow({ format }: { format: keyof typeof EXPORT_FORMATS }) {
  const { label, type, hint } = EXPORT_FORMATS[format];
  const [isPending, setPending] = useState(false);
  async function downloadExport() {
    setPending(true);
    const output = await sendCommand("export", { format });
    setPending(false);
    if (!output) return;
    downloadTextFile(`tasks.${format}`, formatExportFile(output), type);
    showToast(`Exported ${pluralize(output.total, "task")}.`);
  }
  return (
    <SettingRow label={`Every task as ${label}`} hint={hint}>
      <Button icon={Download} aria-label={`Download ${label}`} isPending={isPending} onPress={downloadExport}>
        Download
      </Button>
    </SettingRow>
  );
}

export function ImportExportSettings() {
  return (
    <>
      <ImportForm />
      <PageSection title="Export">
        <ExportRow format="csv" />
        <ExportRow format="json" />
      </PageSection>
    </>
  );
}
