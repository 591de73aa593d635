/** A knowledge set is a directory in `knowledge/`, or a symlink there to an external directory. */
import { lstatSync, readlinkSync, realpathSync, rmdirSync, statSync, symlinkSync, unlinkSync } from "node:fs";
import { isAbsolute, resolve, sep } from "node:path";
import type { KnowledgeSet } from "../../contract/operations/search.ts";
import { DomainError } from "../../core/errors/domain-error.ts";
import { resourceNameSchema as nameSchema } from "../../core/task/field-inputs.ts";
import { ensureDirectory, listDirectory, syncDirectory } from "../files/disk.ts";
import { expandTilde, type Home } from "../files/home.ts";

function isDirectory(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

export function listKnowledgeSets(home: Home): KnowledgeSet[] {
  const knowledgeDirectory = home.resolvePath("knowledge");
  const names = (isDirectory(knowledgeDirectory) ? listDirectory(knowledgeDirectory) : []).filter(
    (name) => nameSchema.safeParse(name).success,
  );
  return names.sort().flatMap((name) => {
    const entryPath = home.resolvePath("knowledge", name);
    const isLinked = lstatSync(entryPath, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
    const path = isLinked ? resolve(knowledgeDirectory, readlinkSync(entryPath)) : entryPath;
    const isMissing = !isDirectory(entryPath);
    return isMissing && !isLinked ? [] : { name, path, linked: isLinked, missing: isMissing };
  });
}

export function getKnowledgeSet(home: Home, name: string): KnowledgeSet {
  const sets = listKnowledgeSets(home);
  const set = sets.find((candidate) => candidate.name === name);
  if (set) return set;
  const hint =
    sets.length > 0
      ? `Use one of: ${sets.map((candidate) => candidate.name).join(", ")}.`
      : "Add one with `missionctl knowledge add NAME FOLDER`.";
  throw new DomainError("not_found", `There is no knowledge set "${name}". ${hint}`);
}

function resolveVaultPath(home: Home, inputPath: string): string {
  const path = expandTilde(inputPath);
  if (!isAbsolute(path))
    throw new DomainError("invalid", `Give the whole path of ${inputPath}, from / or ~.`);
  if (!isDirectory(path)) throw new DomainError("not_found", `There is no folder ${path}. Check the path.`);
  const realPath = realpathSync(path);
  if ((realPath + sep).startsWith(home.root + sep)) {
    throw new DomainError(
      "invalid",
      `${path} is part of Mission Control's own home. Choose another folder, or leave it out for an empty set.`,
    );
  }
  return realPath;
}

export function addKnowledgeSet(home: Home, name: string, path: string | undefined): KnowledgeSet {
  const knowledgeDirectory = home.resolvePath("knowledge");
  if (
    listDirectory(knowledgeDirectory).some(
      (existingName) => existingName.toLowerCase() === name.toLowerCase(),
    )
  )
    throw new DomainError("refused", `There is a knowledge set "${name}" already. Choose another name.`);
  const vaultPath = path && resolveVaultPath(home, path);
  ensureDirectory(vaultPath ? knowledgeDirectory : home.resolvePath("knowledge", name));
  if (vaultPath) symlinkSync(vaultPath, home.resolvePath("knowledge", name), "junction");
  syncDirectory(knowledgeDirectory);
  return getKnowledgeSet(home, name);
}

export function removeKnowledgeSet(home: Home, name: string): KnowledgeSet {
  const set = getKnowledgeSet(home, name);
  if (set.linked) unlinkSync(home.resolvePath("knowledge", name));
  else if (listDirectory(set.path).length === 0) rmdirSync(set.path);
  else
    throw new DomainError(
      "refused",
      `${set.path} holds the only copy of its notes. Move or delete it yourself.`,
    );
  return set;
}
