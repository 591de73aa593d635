import { DomainError } from "../../core/errors/domain-error.ts";
import { toSlug } from "../../core/task/title.ts";
import type { DefinitionDirectory, NamedDefinition } from "../../storage/definitions/definition-directory.ts";

export function generateUniqueName(files: { isNameTaken(name: string): boolean }, text: string): string {
  const baseName = toSlug(text);
  let name = baseName;
  for (let suffix = 2; files.isNameTaken(name); suffix++) name = `${baseName}-${suffix}`;
  return name;
}

/**
 * Reloads `files` from disk and returns the file `name`. Throws if the file is invalid or missing; the error for a
 * missing file suggests `listCommand`.
 */
export function getNamedFile<Head extends object>(
  files: DefinitionDirectory<Head>,
  name: string,
  kindLabel: string,
  listCommand: string,
): NamedDefinition<Head> {
  files.sync();
  const problem = files.findProblem(name);
  if (problem)
    throw new DomainError("refused", `Mend ${problem.file} first. Line ${problem.line}: ${problem.message}`);
  const file = files.get(name);
  if (file) return file;
  throw new DomainError(
    "not_found",
    `There is no ${kindLabel} named "${name}". \`missionctl ${listCommand}\` shows them.`,
  );
}
