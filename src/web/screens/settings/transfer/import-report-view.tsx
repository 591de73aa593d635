import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import type { ImportedStatus, ImportRemark, ImportReport } from "../../../../contract/operations/transfer.ts";
import { pluralize } from "../../../../core/text/pluralize.ts";
import { formatCount } from "../../../ui/badge.tsx";
import { Picker, type PickerOption } from "../../../ui/controls/picker.tsx";
import { Pagination } from "../../../ui/lists/pagination.tsx";
import { MessageText } from "../../../ui/text/message-text.tsx";

const REPORT_PAGE_SIZE = 8;
const STATUS_OPTIONS: PickerOption<ImportedStatus>[] = [
  { value: "backlog", label: "Backlog" },
  { value: "done", label: "Done" },
  { value: "cancelled", label: "Cancelled" },
];

const getStatusLabel = (status: ImportedStatus) =>
  STATUS_OPTIONS.find(({ value }) => value === status)?.label;

function ReportSection<Item>({
  title,
  items,
  children,
}: {
  title: string;
  items: Item[];
  children(item: Item): ReactNode;
}) {
  const [requestedOffset, setOffset] = useState(0);
  const offset = requestedOffset < items.length ? requestedOffset : 0;
  if (items.length === 0) return null;
  return (
    <div className="px-4 py-2">
      <div className="flex min-h-7 items-center justify-between">
        <h3 className="font-medium">
          {title} <span className="font-normal text-faint">{formatCount(items.length)}</span>
        </h3>
        <Pagination offset={offset} size={REPORT_PAGE_SIZE} total={items.length} onChange={setOffset} />
      </div>
      <ul aria-label={title} className="grid grid-cols-1 gap-1.5 pb-1">
        {items.slice(offset, offset + REPORT_PAGE_SIZE).map((item, index) => (
          <li key={index} className="flex items-baseline gap-3">
            {children(item)}
          </li>
        ))}
      </ul>
    </div>
  );
}

function SourceLocation({ children }: { children: string }) {
  return <span className="wrap-anywhere w-18 shrink-0 font-mono text-faint text-xs">{children}</span>;
}

function renderRemark({ where, title, reason }: ImportRemark) {
  return (
    <>
      <SourceLocation>{where}</SourceLocation>
      <div className="min-w-0 flex-1">
        <p className="truncate">{title}</p>
        <p className="text-faint text-xs">
          <MessageText text={reason} />
        </p>
      </div>
    </>
  );
}

export function ImportReportView({
  report,
  onRemap,
}: {
  report: ImportReport;
  onRemap(from: string, to: ImportedStatus): void;
}) {
  const { format, dryRun, imported, items, skipped, notes, statuses } = report;
  return (
    <>
      <p role="status" className="px-4 py-3">
        <span className="font-medium">
          {dryRun ? "Would import" : "Imported"} {pluralize(imported, "task")} from {format}.
        </span>{" "}
        {dryRun ? (
          <span className="text-faint">Nothing is changed yet, and no agent will start.</span>
        ) : (
          <Link href="/board" className="underline">
            See the board
          </Link>
        )}
      </p>
      <ReportSection title="Skipped" items={skipped}>
        {renderRemark}
      </ReportSection>
      <ReportSection title="Notes" items={notes}>
        {renderRemark}
      </ReportSection>
      <ReportSection title="Statuses" items={dryRun ? statuses : []}>
        {({ from, to, count }) => (
          <>
            <span className="flex-1 truncate">
              {from} <span className="text-faint text-xs">{pluralize(count, "task")}</span>
            </span>
            <Picker
              label={`${from} becomes`}
              options={STATUS_OPTIONS}
              value={to}
              onChange={(next) => onRemap(from, next)}
            />
          </>
        )}
      </ReportSection>
      <ReportSection title="Tasks" items={items}>
        {({ id, where, title, status, project }) => (
          <>
            <SourceLocation>{id ?? where}</SourceLocation>
            <span className="flex-1 truncate">{title}</span>
            <span className="shrink-0 text-faint text-xs">
              {getStatusLabel(status)} · {project ?? "no project"}
            </span>
          </>
        )}
      </ReportSection>
    </>
  );
}
