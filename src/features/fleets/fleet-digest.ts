/** Writes a summary of each fleet run to the mission's documents, without calling a model. */

import type { ParsedOperationInput } from "../../contract/index.ts";
import { paginateItems } from "../../contract/pagination/paginate.ts";
import { describeDiffStat, describeUsage } from "../../core/history/describe-event.ts";
import { findMissionName, isMerged, type Task } from "../../core/task/task.ts";
import { isCriterionMet } from "../../core/task/verification.ts";
import { isInProgressStatus } from "../../core/task/vocabulary.ts";
import { joinParagraphs } from "../../core/text/paragraphs.ts";
import { pluralize } from "../../core/text/pluralize.ts";
import { MINUTE_MS } from "../../core/time/durations.ts";
import type { ChangeFeed } from "../../engine/events/change-feed.ts";
import { getTaskTreeUsage, loadChildTasks } from "../../engine/tasks/task-tree.ts";
import type { Store } from "../../storage/store.ts";
import type { MissionService } from "../missions/mission-service.ts";

interface Dependencies {
  feed: ChangeFeed;
  store: Store;
  missions: MissionService;
}

const DIGEST_DIRECTORY = "digests/";
const OUTCOME_LABELS: Record<string, string> = {
  review: "came to Review",
  backlog: "was stopped",
  done: "was completed",
  cancelled: "was cancelled",
};

function formatOperationLine(operation: Task): string {
  const { id, title, status, agent, saved, runCount, summary } = operation;
  const attributes = [
    isMerged(operation) ? `${status} and merged` : status,
    agent,
    saved && describeDiffStat(saved.stat),
    runCount > 1 && pluralize(runCount, "run"),
  ];
  const summaryLine = summary?.trim().split("\n")[0]?.slice(0, 200);
  return `- **${id} ${title}** (${attributes.filter(Boolean).join("; ")})${summaryLine ? `: ${summaryLine}` : ""}`;
}

function formatDigest(store: Store, mission: Task, launch: NonNullable<Task["launch"]>): string {
  const minutes = Math.max(1, Math.round((Date.parse(mission.movedAt) - Date.parse(launch.at)) / MINUTE_MS));
  const operations = loadChildTasks(store, mission.id).filter(({ updatedAt }) => updatedAt >= launch.at);
  const usage = getTaskTreeUsage(store, mission);
  const metCount = mission.criteria.filter((criterion) => isCriterionMet(mission, criterion)).length;
  const sentences = [
    `A fleet of ${launch.rows.length} under ${mission.agent} worked for ${pluralize(minutes, "minute")}, and the mission ${OUTCOME_LABELS[mission.status]}.`,
    mission.saved && `Its branch has ${describeDiffStat(mission.saved.stat)}.`,
    mission.criteria.length > 0 && `Criteria met: ${metCount} of ${mission.criteria.length}.`,
    usage && `Used so far: ${describeUsage(usage)}.`,
  ];
  return `${joinParagraphs(
    `# ${mission.title}: the fleet of ${launch.at.slice(0, 16).replace("T", " ")} UTC`,
    sentences.filter(Boolean).join(" "),
    mission.summary && `## The commander's summary\n\n${mission.summary}`,
    operations.length > 0 && `## Operations\n\n${operations.map(formatOperationLine).join("\n")}`,
  )}\n`;
}

/**
 * Writes the digest once per launch, when the mission is first no longer in progress. An existing digest is never
 * overwritten, because the user may have edited it.
 */
export function writeFleetDigest(deps: Dependencies, mission: Task): void {
  const { documents } = deps.missions;
  const name = findMissionName(mission);
  if (!name || !mission.launch || isInProgressStatus(mission.status)) return;
  const path = `${DIGEST_DIRECTORY}${mission.launch.at.slice(0, 19).replaceAll(":", "-")}.md`;
  if (documents.list(name).some((document) => document.path === path)) return;
  documents.write(name, path, formatDigest(deps.store, mission, mission.launch), null);
  deps.feed.invalidateQueries("mission.digests");
}

/** Lists the digests of `missionName`, or of all launched missions if `missionName` is undefined, newest first. */
function listDigestPaths(
  deps: Dependencies,
  missionName: string | undefined,
): { mission: string; path: string }[] {
  const names = missionName
    ? [missionName]
    : deps.store.queries.listLaunchedMissions().flatMap((mission) => findMissionName(mission) ?? []);
  const digests = names.flatMap((mission) =>
    deps.missions.documents
      .list(mission)
      .flatMap(({ path }) => (path.startsWith(DIGEST_DIRECTORY) ? { mission, path } : [])),
  );
  return digests.sort((left, right) => right.path.localeCompare(left.path));
}

/** Returns a page of the digests that `listDigestPaths` lists, with their text. */
export function listFleetDigests(
  deps: Dependencies,
  { mission, ...paging }: ParsedOperationInput<"mission.digests">,
) {
  const page = paginateItems(listDigestPaths(deps, mission), paging);
  const items = page.items.map((digest) => ({
    ...digest,
    text: deps.missions.documents.read(digest.mission, digest.path),
  }));
  return { ...page, items };
}
