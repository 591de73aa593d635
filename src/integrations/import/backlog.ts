/** Reads a Backlog.md directory: Markdown files with YAML front matter and sections delimited by HTML comments. */

import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { DomainError, getErrorMessage } from "../../core/errors/domain-error.ts";
import { FileError, isMarkdownFileName, listDirectory, readTextFile } from "../../storage/files/disk.ts";
import { normalizeLineEndings } from "../../storage/formats/line-endings.ts";
import { readYaml, type YamlMapping } from "../../storage/formats/yaml.ts";
import { parseBacklogBody } from "./backlog-body.ts";
import type { ExternalTask, ImportSource, ProgressReporter } from "./source.ts";
import { parseImportedStatus } from "./value-parsers.ts";

/** Unarchived tasks are read first, because Backlog.md reuses the ids of archived tasks. */
const TASK_SUBDIRECTORIES = ["tasks", "completed", "drafts", "archive/tasks", "archive/drafts"];
const EXTRA_FIELDS = [
  "assignee",
  "reporter",
  "type",
  "project",
  "milestone",
  "references",
  "documentation",
  "modified_files",
];

const FRONTMATTER_PATTERN = /^\s*---[ \t]*\n(.*?)\n---[ \t]*(?:\n|$)/s;

const toStringList = (value: unknown): string[] =>
  [value].flat().flatMap((item) => (typeof item === "string" && item.trim() ? item.trim() : []));
const toJoinedString = (value: unknown) => toStringList(value).join(", ");

/** Normalizes `id` so that `TASK-1`, `task-001` and `1` yield the same key. */
function normalizeTaskKey(id: string, prefix: string): string {
  return (/^\d/.test(id) ? `${prefix}-${id}` : id).toUpperCase().replace(/(?<=[-.])0+(?=\d)/g, "");
}

function readBacklogFile(path: string): { head: YamlMapping; body: string } {
  const text = normalizeLineEndings(readTextFile(path));
  const [frontmatterBlock, yaml] = FRONTMATTER_PATTERN.exec(text) ?? [];
  if (!frontmatterBlock || !yaml)
    throw new FileError(1, "It has no fields between `---` lines, so it is no task.");
  // Quote the value: Backlog.md accepts `assignee: @name`, which is not valid YAML.
  const quotedYaml = yaml.replace(/^(?:assignee|reporter):.*(?:\n *- .*)*/gm, (lines) =>
    lines.replace(/(?<=[\s[,])@[^\s,\]]+/g, '"$&"'),
  );
  return { head: readYaml(quotedYaml, 2), body: text.slice(frontmatterBlock.length) };
}

function readConfigFile(file: string): YamlMapping | null {
  try {
    return existsSync(file) ? readYaml(normalizeLineEndings(readTextFile(file)), 1) : null;
  } catch (error) {
    throw new DomainError("invalid", `${file} cannot be read. ${getErrorMessage(error)}`);
  }
}

/**
 * Finds the board's directory and config. `path` may be the repository, its backlog directory, or the `tasks`
 * subdirectory.
 */
function locateBoard(path: string): { directory: string; config: YamlMapping } {
  const rootConfig = readConfigFile(join(path, "backlog.config.yml"));
  const candidates = [...toStringList(rootConfig?.backlog_directory), "backlog", ".backlog", "."].map(
    (name) => resolve(path, name),
  );
  if (basename(path) === "tasks") candidates.push(dirname(path));
  const directory = candidates.find((candidate) =>
    TASK_SUBDIRECTORIES.some((name) => existsSync(join(candidate, name))),
  );
  if (!directory)
    throw new DomainError(
      "invalid",
      `${path} has no Backlog.md board: there is no backlog/tasks in it. Give that folder, or a file.`,
    );
  const config =
    rootConfig ??
    readConfigFile(join(directory, "config.yml")) ??
    readConfigFile(join(directory, "../backlog.config.yml"));
  return { directory, config: config ?? {} };
}

function readMilestoneTitles(directory: string): Map<string, string> {
  const titleEntries = listDirectory(join(directory, "milestones"))
    .filter(isMarkdownFileName)
    .flatMap((name): [string, string][] => {
      try {
        const { head } = readBacklogFile(join(directory, "milestones", name));
        return [[toJoinedString(head.id), toJoinedString(head.title)]];
      } catch {
        // Skip an unreadable milestone file; its tasks then show the milestone id instead of the title.
        return [];
      }
    });
  return new Map(titleEntries);
}

export async function readBacklog(path: string, reportProgress: ProgressReporter): Promise<ImportSource> {
  const { directory, config } = locateBoard(path);
  const boardName = toJoinedString(config.project_name) || basename(dirname(directory));
  const prefix = toJoinedString(config.task_prefix) || "task";
  const lastStatus = toStringList(config.statuses).at(-1);
  const milestones = readMilestoneTitles(directory);
  const { compare } = new Intl.Collator("en", { numeric: true });
  const files = TASK_SUBDIRECTORIES.flatMap((name) =>
    listDirectory(join(directory, name))
      .filter(isMarkdownFileName)
      .sort(compare)
      .map((file) => `${name}/${file}`),
  );
  const source: ImportSource = { format: "Backlog.md", tasks: [], skipped: [] };
  const seenKeys = new Set<string>();

  function readTask(file: string): ExternalTask {
    const { head, body } = readBacklogFile(join(directory, file));
    const id = toJoinedString(head.id);
    if (!id) throw new FileError(2, "It has no id, so it is no task.");
    const key = normalizeTaskKey(id, prefix);
    const isArchived = file.startsWith("archive/");
    const status = isArchived ? "Archived" : toJoinedString(head.status);
    const isFinal = file.startsWith("completed/") || status === lastStatus;
    const isReused = isArchived && seenKeys.has(key);
    seenKeys.add(key);
    const extraValues: YamlMapping = {
      ...head,
      milestone: milestones.get(toJoinedString(head.milestone)) ?? head.milestone,
    };
    return {
      ...parseBacklogBody(body),
      where: id,
      origin: `backlog.md:${boardName}:${key}@${toJoinedString(head.created_date)}${isReused ? ":archived" : ""}`,
      keys: [key],
      title: toJoinedString(head.title),
      status,
      mappedStatus: isArchived
        ? "cancelled"
        : (parseImportedStatus(status) ?? (isFinal ? "done" : undefined)),
      priority: toJoinedString(head.priority),
      labels: toStringList(head.labels),
      due: toJoinedString(head.due_date),
      needs: toStringList(head.dependencies).map((dependencyId) => normalizeTaskKey(dependencyId, prefix)),
      parent: toStringList(head.parent_task_id ?? head.parent).map((parent) =>
        normalizeTaskKey(parent, prefix),
      )[0],
      project: { name: boardName, path: directory },
      draft: file.startsWith("drafts/"),
      extras: EXTRA_FIELDS.map((name) => [name.replace("_", " "), toJoinedString(extraValues[name])]),
    };
  }

  for (const [index, file] of files.entries()) {
    await reportProgress(index, files.length);
    try {
      source.tasks.push(readTask(file));
    } catch (error) {
      const line = error instanceof FileError ? `Line ${error.line}: ` : "";
      source.skipped.push({ where: file, title: "", reason: line + getErrorMessage(error) });
    }
  }
  return source;
}
