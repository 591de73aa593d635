import { distance as getEditDistance } from "fastest-levenshtein";
import { listOperationDescriptors } from "../client/operation-descriptors.ts";

const MAX_EDIT_DISTANCE = 2;

/**
 * Returns a "Did you mean" sentence, or an empty string if no candidate is close to `input`. Commander handles command
 * and flag names itself.
 */
export function formatSuggestion(input: string, candidates: string[]): string {
  const getDistanceTo = (candidate: string) => getEditDistance(input.toLowerCase(), candidate.toLowerCase());
  const [nearest] = candidates.toSorted((left, right) => getDistanceTo(left) - getDistanceTo(right));
  return nearest && getDistanceTo(nearest) <= Math.min(MAX_EDIT_DISTANCE, nearest.length / 2)
    ? ` Did you mean ${nearest}?`
    : "";
}

/** Maps verbs that other CLIs use to the equivalent `missionctl` verbs. */
const VERB_SYNONYMS = new Map(
  Object.entries({
    ...{
      ls: ["list"],
      get: ["show"],
      view: ["show"],
      new: ["add", "set"],
      create: ["add", "set"],
      add: ["set"],
    },
    ...{
      rm: ["remove", "delete"],
      delete: ["remove"],
      remove: ["delete", "revoke"],
      logs: ["log"],
      approve: ["accept"],
    },
  }),
);

/**
 * Returns up to three commands for an unknown `word` that lacks its group (`missionctl list`) or is a synonym (`task
 * create`).
 */
function suggestCommands(word: string, group: string): string[] {
  const verbs = [word, ...(VERB_SYNONYMS.get(word) ?? [])];
  const names = listOperationDescriptors().map(({ name }) => name.replace(".", " "));
  const groups = group ? [group] : ["task", "ask", "mission", "project", "agent", "schedule"];
  return groups
    .flatMap((noun) => verbs.map((verb) => `${noun} ${verb}`).find((name) => names.includes(name)) ?? [])
    .slice(0, 3);
}

/** Appends hints to a Commander error message for the command at `path`. */
export function appendUsageHint(errorMessage: string, path: string): string {
  const suggestions = suggestCommands(/unknown command '(.+)'/.exec(errorMessage)?.[1] ?? "", path);
  const lines = [
    suggestions.length > 0
      ? `${errorMessage.split("\n")[0]}\n(Did you mean ${suggestions.join(", or ")}?)`
      : errorMessage.trimEnd(),
    errorMessage.includes("too many arguments") && "Put quotes around text that has spaces.",
    /unknown option[^\n]*\n$/.test(errorMessage) && "Text that begins with a hyphen goes after `--`.",
    `\`missionctl ${path ? `${path} ` : ""}--help\` shows how it is used.`,
  ];
  return `${lines.filter(Boolean).join("\n")}\n`;
}
