/** Maps table columns to task fields, using the headings common in Jira, Linear and manually created spreadsheets. */
import { DomainError } from "../../core/errors/domain-error.ts";

/** Recognized headings of each field. For a single-valued field, an earlier heading takes precedence. */
const HEADINGS_BY_FIELD = {
  title: ["title", "summary", "task name", "task title", "name", "task", "subject", "issue", "item", "to do"],
  prompt: ["prompt", "description", "task description", "details", "body", "brief", "notes"],
  id: ["issue key", "id", "key", "task id", "identifier", "issue id", "number", "no", "ref"],
  status: ["status", "state", "stage", "done"],
  priority: ["priority", "prio"],
  labels: ["labels", "label", "tags", "tag"],
  due: ["due", "due date", "due on", "deadline"],
  estimate: ["estimate"],
  criteria: ["criteria", "acceptance criteria", "done when", "custom field (acceptance criteria)"],
  needs: ["needs", "depends on", "dependencies", "blocked by", "inward issue link (blocks)"],
  blocks: ["blocks", "outward issue link (blocks)"],
  parent: [
    "parent key",
    "parent",
    "parent id",
    "parent issue",
    "parent task",
    "custom field (epic link)",
    "epic link",
  ],
  project: ["project", "project name"],
  agent: ["agent"],
};
export type ImportField = keyof typeof HEADINGS_BY_FIELD;

/**
 * The limit is high because Jira exports one column per comment and per link, so a file can have thousands of columns.
 */
const MAX_COLUMN_COUNT = 5000;
const MAX_REPORTED_HEADING_COUNT = 20;

function normalizeHeading(heading: string): string {
  return heading.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

export class ColumnMapping {
  private readonly headings: string[];
  private readonly headingOverrides: Record<string, string>;
  private readonly normalizedHeadings: string[];
  private readonly columnIndexes = new Map<string, number[]>();

  /** `headingOverrides` maps a field to the heading that the user specified for that field. */
  constructor(headings: string[], headingOverrides: Record<string, string>) {
    const unknownField = Object.keys(headingOverrides).find(
      (field) => !Object.hasOwn(HEADINGS_BY_FIELD, field),
    );
    if (unknownField)
      throw new DomainError(
        "invalid",
        `No column can hold "${unknownField}". The fields are: ${Object.keys(HEADINGS_BY_FIELD).join(", ")}.`,
      );
    this.headings = headings;
    this.headingOverrides = headingOverrides;
    this.normalizedHeadings = headings.map(normalizeHeading);
    const overriddenIndexes = this.findIndexes(...Object.values(headingOverrides));
    for (const [field, defaultHeadings] of Object.entries(HEADINGS_BY_FIELD)) {
      const heading = headingOverrides[field];
      this.columnIndexes.set(
        field,
        heading
          ? this.findIndexes(heading)
          : this.findIndexes(...defaultHeadings).filter((index) => !overriddenIndexes.includes(index)),
      );
    }
  }

  /** Returns the column indexes of `headings`. Jira repeats a heading for each value of a list. */
  findIndexes(...headings: string[]): number[] {
    return headings
      .map(normalizeHeading)
      .flatMap((heading) =>
        this.normalizedHeadings.flatMap((candidate, index) => (candidate === heading ? index : [])),
      );
  }

  hasHeadings(...headings: string[]): boolean {
    return headings.every((heading) => this.findIndexes(heading).length > 0);
  }

  getFieldIndexes(field: ImportField): number[] {
    return this.columnIndexes.get(field) ?? [];
  }

  /** Whether there is a title column. A description column is sufficient unless the user specified the title column. */
  get hasTextColumn(): boolean {
    return (
      this.getFieldIndexes("title").length > 0 ||
      (!this.headingOverrides.title && this.getFieldIndexes("prompt").length > 0)
    );
  }

  /**
   * Throws a `DomainError` if there are too many columns, an overridden heading is missing, or there is no text column.
   */
  validateHeadings(): void {
    if (this.headings.length > MAX_COLUMN_COUNT)
      throw new DomainError(
        "too_large",
        `The file has over ${MAX_COLUMN_COUNT} columns. Export fewer fields.`,
      );
    const headingList = this.headings
      .slice(0, MAX_REPORTED_HEADING_COUNT)
      .map((heading) => heading.slice(0, 40))
      .join(", ");
    const missingHeading = Object.values(this.headingOverrides).find((heading) => !this.hasHeadings(heading));
    if (missingHeading)
      throw new DomainError(
        "invalid",
        `No column is headed "${missingHeading}". The headings are: ${headingList}.`,
      );
    if (this.hasTextColumn) return;
    throw new DomainError(
      "invalid",
      headingList
        ? `No column is headed Title, Summary or Name. Say which of these holds the title, with \`--column title=HEADING\`: ${headingList}.`
        : "The file is empty. Export it again.",
    );
  }

  /** Number of fields that have at least one column. */
  get mappedFieldCount(): number {
    return [...this.columnIndexes.values()].filter((columnIndexes) => columnIndexes.length > 0).length;
  }
}
