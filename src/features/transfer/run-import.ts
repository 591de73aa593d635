import { isAbsolute, resolve } from "node:path";
import type { ImportProgress, ImportReport } from "../../contract/operations/transfer.ts";
import { DomainError, getErrorMessage } from "../../core/errors/domain-error.ts";
import { listCriterionChecks } from "../../core/task/criteria.ts";
import { joinParagraphs } from "../../core/text/paragraphs.ts";
import { MINUTE_MS } from "../../core/time/durations.ts";
import { isHostServedByApi, parseRepository } from "../../integrations/github/repository.ts";
import { readSourceFromBytes, readSourceFromPath } from "../../integrations/import/files.ts";
import { readIssues } from "../../integrations/import/github-issues.ts";
import type { ImportSource, ProgressReporter } from "../../integrations/import/source.ts";
import { reserveTaskIds, writeTasksInBulk } from "../../storage/bulk-write.ts";
import { expandTilde } from "../../storage/files/home.ts";
import type { Store } from "../../storage/store.ts";
import type { GitHubAccount } from "../pull-requests/github-account.ts";
import type { TransferDependencies } from "./dependencies.ts";
import { buildImportReport, planImport } from "./import-plan.ts";
import type { ImportInput } from "./task-converter.ts";
import { type LinkTarget, type PlannedTask, sortInWriteOrder } from "./task-links.ts";

const MAX_RATE_LIMIT_WAIT_MS = MINUTE_MS;

interface ImportControl {
  signal: AbortSignal;
  createProgressReporter(step: ImportProgress["step"]): ProgressReporter;
}

async function readSource(
  github: GitHubAccount,
  input: ImportInput,
  { signal, createProgressReporter }: ImportControl,
): Promise<ImportSource> {
  const reportProgress = createProgressReporter("reading");
  if (input.upload && !input.path)
    return readSourceFromBytes(Buffer.from(input.upload.data, "base64"), input, reportProgress);
  if (input.upload || !input.path)
    throw new DomainError("invalid", "Give one thing to import: a path, or an uploaded file.");
  const path = expandTilde(input.path);
  if (isAbsolute(path)) return readSourceFromPath(resolve(path), input, reportProgress);
  const repository = parseRepository(path.replace(/^github:|\/issues\/?(?:\?.*)?$/g, ""));
  if (!repository)
    throw new DomainError(
      "invalid",
      `"${path}" is neither an absolute path nor a repository such as github:OWNER/NAME.`,
    );
  const { api } = github.getCredentials();
  if (repository.host && !isHostServedByApi(api, repository.host))
    throw new DomainError(
      "invalid",
      `${repository.host} is not the GitHub that is connected (${api}). See \`missionctl github --help\`.`,
    );
  const client = await github.createClient({ signal, maxRateLimitWaitMs: MAX_RATE_LIMIT_WAIT_MS });
  const host = new URL(api).hostname.replace(/^api\./, "");
  return readIssues(client, { ...repository, host }, input.open ?? false, reportProgress);
}

async function writePlannedTasks(
  store: Store,
  tasks: PlannedTask[],
  reportProgress: ProgressReporter,
): Promise<void> {
  const ids = reserveTaskIds(store, tasks.length);
  for (const [index, task] of tasks.entries()) task.id = ids[index] ?? null;
  const getTargetId = (target: LinkTarget) => (typeof target === "string" ? target : (target.id ?? ""));
  const orderedTasks = sortInWriteOrder(tasks).map((task) => ({
    ...task.fields,
    id: getTargetId(task),
    needs: [...task.needs].map(getTargetId),
    parent: task.parent && getTargetId(task.parent),
    isArchived: task.foreign.archived ?? false,
  }));
  let writtenCount = 0;
  try {
    await writeTasksInBulk(store, orderedTasks, (done) => {
      writtenCount = done;
      return reportProgress(done, orderedTasks.length);
    });
  } catch (error) {
    throw new DomainError(
      "failed",
      `The import stopped after ${writtenCount} of ${orderedTasks.length} tasks (${getErrorMessage(error)}). Repeat it for the rest; none comes twice.`,
    );
  }
}

/**
 * Throws `needs_confirmation` if `tasks` contain checks, because the server runs checks automatically and anyone can
 * write a file in the export format.
 */
function requireCheckConfirmation(tasks: PlannedTask[]): void {
  const checks = listCriterionChecks(tasks.flatMap(({ fields }) => fields.criteria));
  if (checks.length === 0) return;
  throw new DomainError(
    "needs_confirmation",
    joinParagraphs(
      "These tasks bring commands, which run whenever their work is verified:",
      checks.map((check) => `\`${check}\``).join("\n"),
      "Import them? With `--no-checks` they come as words, and never run.",
    ),
  );
}

export async function runImport(
  deps: TransferDependencies,
  input: ImportInput,
  control: ImportControl,
): Promise<ImportReport> {
  const source = await readSource(deps.github, input, control);
  const plan = await planImport(deps, source, input, control.createProgressReporter("reading"));
  if (!input.dryRun && !input.confirm) requireCheckConfirmation(plan.tasks);
  if (!input.dryRun)
    await writePlannedTasks(deps.store, plan.tasks, control.createProgressReporter("writing"));
  return buildImportReport(plan, source.format, input.dryRun ?? false);
}
