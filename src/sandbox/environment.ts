import { delimiter } from "node:path";
import which from "which";
import { GIT_REPOSITORY_VARIABLE_PATTERN } from "../git/git.ts";

export type EnvironmentVariables = Record<string, string>;

const INTERNAL_VARIABLE_PATTERN = /^(MISSIONCTL_(?!RUN_)|NODE_CHANNEL_|NODE_COMPILE_CACHE$)/;
const NPM_VARIABLE_PATTERN =
  /^(npm_(package|lifecycle|config|command|execpath|node_execpath)|INIT_CWD$|NODE$)/;
const NPM_BIN_PATH_PATTERN = /node_modules[\\/]\.bin$|node-gyp-bin$/;

/**
 * Returns the user's environment for an agent or command. Removes the variables and PATH entries that `npm start` adds,
 * since Mission Control's tools would shadow the project's.
 */
export function getInheritedVariables(): EnvironmentVariables {
  const isUnderNpm = process.env.npm_lifecycle_event !== undefined;
  const isExcluded = (name: string) =>
    INTERNAL_VARIABLE_PATTERN.test(name) ||
    GIT_REPOSITORY_VARIABLE_PATTERN.test(name) ||
    (isUnderNpm && NPM_VARIABLE_PATTERN.test(name));
  const variables = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !isExcluded(name)),
  ) as EnvironmentVariables;
  if (isUnderNpm && variables.PATH) {
    variables.PATH = variables.PATH.split(delimiter)
      .filter((directory) => !NPM_BIN_PATH_PATTERN.test(directory))
      .join(delimiter);
  }
  return variables;
}

export function findOnPath(program: string): string | null {
  return which.sync(program, { nothrow: true, path: getInheritedVariables().PATH });
}
