/** Reports likely problems in a mission without modifying the mission. */

import type { Settings } from "../settings/settings.ts";
import { isArchived, type Task } from "../task/task.ts";
import { isOpenStatus } from "../task/vocabulary.ts";
import { pluralize } from "../text/pluralize.ts";
import { DAY_MS } from "../time/durations.ts";
import { isValidFleetSize, MAX_FLEET_SIZE } from "./fleet-plan.ts";

export const MISSION_LINT_RULES = [
  "stale",
  "archive",
  "log-size",
  "log-conflict",
  "fleet-over",
  "fleet-under",
  "fleet-unusable",
] as const;

interface LintFinding {
  rule: (typeof MISSION_LINT_RULES)[number];
  text: string;
}

interface MissionLintContext {
  openOperations: number;
  /** Timestamps of changes to the mission's operations, including the most recent change. */
  lastChanges: string[];
  settings: Settings;
  now: Date;
  overviewLength: number;
  hasConflict: boolean;
  /** Whether a file contains a `fleet` value that could not be parsed. */
  hasUnreadableFleet: boolean;
}

const MAX_OVERVIEW_LENGTH = 2000;

function lintAge(mission: Task, { lastChanges, settings, now }: MissionLintContext): LintFinding[] {
  const countDaysSince = (time: string) => Math.floor((now.getTime() - Date.parse(time)) / DAY_MS);
  if (!isOpenStatus(mission.status)) {
    const days = countDaysSince(mission.movedAt);
    const text = `It ended ${pluralize(days, "day")} ago. Archive it.`;
    return days >= settings["missions.archiveDays"] ? [{ rule: "archive", text }] : [];
  }
  const days = Math.min(...[mission.updatedAt, ...lastChanges].map(countDaysSince));
  const text = `Nothing has happened in it for ${pluralize(days, "day")}. Move it on, or cancel it.`;
  return days >= settings["missions.staleDays"] ? [{ rule: "stale", text }] : [];
}

function lintFleet(
  { fleet, status }: Task,
  { openOperations: openOperationCount, settings, hasUnreadableFleet }: MissionLintContext,
): LintFinding[] {
  if (hasUnreadableFleet || (fleet !== null && !isValidFleetSize(fleet))) {
    return [
      {
        rule: "fleet-unusable",
        text: `Its fleet is not a usable number, so it is ignored. Give 1 to ${MAX_FLEET_SIZE}, or none.`,
      },
    ];
  }
  if (fleet === null || !isOpenStatus(status)) return [];
  const cap = settings["missions.maxWorkers"];
  if (fleet > cap) {
    return [
      {
        rule: "fleet-over",
        text: `Its fleet of ${fleet} is over the cap of ${cap} (missions.maxWorkers), so the extra runs will queue.`,
      },
    ];
  }

  const text = `Its fleet of ${fleet} has ${pluralize(fleet - 1, "worker")} for ${pluralize(openOperationCount, "open operation")}, so some will wait.`;
  return fleet - 1 < openOperationCount ? [{ rule: "fleet-under", text }] : [];
}

function lintLog({ overviewLength, hasConflict }: MissionLintContext): LintFinding[] {
  const conflictFinding: LintFinding = {
    rule: "log-conflict",
    text: "The log and the dossier were both changed. Pick which to keep.",
  };
  const sizeFinding: LintFinding = {
    rule: "log-size",
    text: `Its entry in the log has ${pluralize(overviewLength, "character")}. Move the detail under a \`##\` heading in the dossier.`,
  };
  return [
    ...(hasConflict ? [conflictFinding] : []),
    ...(overviewLength > MAX_OVERVIEW_LENGTH ? [sizeFinding] : []),
  ];
}

export function lintMission(mission: Task, context: MissionLintContext): LintFinding[] {
  return isArchived(mission)
    ? []
    : [...lintLog(context), ...lintAge(mission, context), ...lintFleet(mission, context)];
}
