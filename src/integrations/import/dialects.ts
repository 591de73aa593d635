/** The export formats that are detected from a table's headings. */
import type { ColumnMapping } from "./column-mapping.ts";

interface TableDialect {
  format: string;
  /** Headings that must all be present for a table to match this dialect. */
  identifyingHeadings: string[];
  /** Prefix of each task's `origin`. Set only if ids are unique beyond a single file. */
  tracker?: string;
  /** Unmapped columns whose values are appended to the prompt. Defaults to all unmapped columns. */
  extraHeadings?: string[];
}

export const JIRA_DIALECT: TableDialect = {
  format: "Jira",
  identifyingHeadings: ["Issue key", "Summary"],
  tracker: "jira",
  extraHeadings: [
    "Issue Type",
    "Assignee",
    "Reporter",
    "Components",
    "Component/s",
    "Sprint",
    "Fix versions",
    "Fix Version/s",
    "Environment",
    "Comment",
  ],
};
export const LINEAR_DIALECT: TableDialect = {
  format: "Linear",
  identifyingHeadings: ["ID", "Team", "Title", "Cycle Number"],
  tracker: "linear",
  extraHeadings: ["Assignee", "Project", "Project Milestone", "Cycle Name", "Related to", "Duplicate of"],
};
export const NATIVE_EXPORT_DIALECT: TableDialect = {
  format: "Mission Control export",
  identifyingHeadings: ["id", "prompt", "criteria", "origin"],
  extraHeadings: [],
};
export const SPREADSHEET_DIALECT: TableDialect = { format: "Spreadsheet", identifyingHeadings: [] };

export function detectDialect(columns: ColumnMapping): TableDialect {
  return (
    [NATIVE_EXPORT_DIALECT, JIRA_DIALECT, LINEAR_DIALECT].find(({ identifyingHeadings }) =>
      columns.hasHeadings(...identifyingHeadings),
    ) ?? SPREADSHEET_DIALECT
  );
}
