import type { ParsedOperationInput } from "../../contract/index.ts";
import { createPage } from "../../contract/pagination/paginate.ts";
import type { MissionCard } from "../../contract/views/missions.ts";
import { MISSION_PAGE_FILES, type MissionPage } from "../../core/missions/stages.ts";
import type { Task } from "../../core/task/task.ts";
import { joinParagraphs } from "../../core/text/paragraphs.ts";
import type { ChangeFeed } from "../../engine/events/change-feed.ts";
import { readPageFile, writePageFile } from "../../storage/missions/page-files.ts";
import type { MissionDocuments } from "./mission-documents.ts";
import { getMissionMetrics, type MissionViewDependencies, toMissionCard } from "./mission-views.ts";
import { invalidateMissionQueries } from "./query-invalidation.ts";

const SHARED_CONTEXT_PAGES: Record<string, MissionPage> = {
  Directives: "directives",
  "Strategic context": "context",
};

interface Dependencies extends MissionViewDependencies {
  feed: ChangeFeed;
}

/** Queries the missions, and reads and writes the pages that all missions share. */
export class MissionService {
  readonly documents: MissionDocuments;
  private readonly deps: Dependencies;

  constructor(deps: Dependencies) {
    this.deps = deps;
    this.documents = deps.documents;
  }

  /** See `MissionFinder.getByName`. */
  getByName(name: string): Task {
    return this.deps.finder.getByName(name);
  }

  toCard(mission: Task): MissionCard {
    return toMissionCard(this.deps, mission);
  }

  listCards({ limit, offset, ...filter }: ParsedOperationInput<"mission.list">) {
    const { queries } = this.deps.finder;
    const cards = queries.listMissions(filter, { limit, offset }).map((mission) => this.toCard(mission));
    return createPage(cards, queries.countMissions(filter), offset);
  }

  /** Lists the names of the missions in `projects`, or in all projects. Archived missions come last. */
  listNames(projects: string[] | undefined) {
    return [false, true].flatMap((archived) =>
      this.deps.finder.queries.listNames({ archived, project: projects }),
    );
  }

  /** Lists the lint findings of all missions that are not archived. */
  listLintFindings() {
    return this.deps.finder.queries
      .listMissions({ archived: false })
      .map((mission) => getMissionMetrics(this.deps, mission))
      .flatMap(({ name, lint }) => lint.map((finding) => ({ name, ...finding })));
  }

  /** `baseText` is the content on which the edit is based. */
  savePage(page: MissionPage, text: string, baseText?: string): void {
    writePageFile(this.getPagePath(page), text, baseText);
    if (page === "log") this.deps.log.update();
    invalidateMissionQueries(this.deps.feed);
  }

  getPagePath(page: MissionPage): string {
    return this.deps.store.home.resolvePath("missions", MISSION_PAGE_FILES[page]);
  }

  /** Returns the directives and the strategic context that every mission agent receives, or null if both are empty. */
  readSharedContext(): string | null {
    const sections = Object.entries(SHARED_CONTEXT_PAGES).map(([heading, page]) => {
      const text = readPageFile(this.getPagePath(page))?.trim();
      return text && `## ${heading}\n\n${text}`;
    });
    return joinParagraphs(...sections) || null;
  }
}
