import { join } from "node:path";
import type { ParsedOperationInput } from "../../contract/index.ts";
import type { NoteView } from "../../contract/operations/search.ts";
import { createPage } from "../../contract/pagination/paginate.ts";
import { DomainError, getErrorMessage } from "../../core/errors/domain-error.ts";
import type { Task } from "../../core/task/task.ts";
import { parseNoteLinks } from "../../core/text/note-links.ts";
import type { ChangeFeed } from "../../engine/events/change-feed.ts";
import type { PromptSection } from "../../engine/hooks/hooks.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import {
  addKnowledgeSet,
  getKnowledgeSet,
  removeKnowledgeSet,
} from "../../storage/knowledge/knowledge-sets.ts";
import type { Store } from "../../storage/store.ts";
import type { SearchIndex } from "../search/search-index.ts";
import { buildKnowledgeSection, extractKeyPhrases } from "./knowledge-section.ts";

const NOTE_INDEX_WAIT = { needs: "files", seconds: 30 } as const;

interface Dependencies {
  feed: ChangeFeed;
  store: Store;
  tasks: TaskService;
  searchIndex: SearchIndex;
}

function createNoteNotFoundError(set: string, note: string): DomainError {
  return new DomainError(
    "not_found",
    `There is no note "${note}" in ${set}. Search for it to find its name.`,
  );
}

export class KnowledgeService {
  private readonly deps: Dependencies;

  constructor(deps: Dependencies) {
    this.deps = deps;
  }

  addSet(name: string, path: string | undefined) {
    const set = addKnowledgeSet(this.deps.store.home, name, path);
    this.deps.feed.invalidateQueries("knowledge.list", "knowledge.notes", "knowledge.graph");
    return set;
  }

  removeSet(name: string) {
    const set = removeKnowledgeSet(this.deps.store.home, name);
    this.deps.feed.invalidateQueries("knowledge.list");
    return set;
  }

  async listNotes({ name, wait, ...page }: ParsedOperationInput<"knowledge.notes">) {
    this.getAvailableSet(name);
    const indexWait = { needs: "files", seconds: wait } as const;
    const { result, catchingUp } = await this.deps.searchIndex.query(indexWait, "notes", name, page);
    return { ...createPage(result.items, result.total, page.offset), catchingUp };
  }

  async buildGraph({ name, around, limit, wait }: ParsedOperationInput<"knowledge.graph">) {
    this.getAvailableSet(name);
    const indexWait = { needs: "files", seconds: wait } as const;
    const { result, catchingUp } = await this.deps.searchIndex.query(indexWait, "graph", name, limit, around);
    if (!result) throw createNoteNotFoundError(name, around ?? "");
    return { ...result, catchingUp };
  }

  async readNote(set: string, name: string): Promise<NoteView> {
    const { path } = this.getAvailableSet(set);
    const { result: note } = await this.deps.searchIndex.query(NOTE_INDEX_WAIT, "note", set, name);
    if (!note) throw createNoteNotFoundError(set, name);
    return { ...note, file: join(path, `${note.note}.md`) };
  }

  /**
   * Returns the knowledge section, if any, for the initial prompt of the task's next session. An unreadable set is
   * logged as a notice and does not block the run.
   */
  async buildPromptSections(task: Task): Promise<PromptSection[]> {
    const { searchIndex, store, tasks } = this.deps;
    const set = task.knowledge;
    if (!set) return [];
    const brief = [task.title, ...task.labels, task.prompt, ...task.criteria.map(({ text }) => text)].join(
      "\n",
    );
    try {
      this.getAvailableSet(set);
      const targets = parseNoteLinks(brief).map(({ target }) => target);
      const { result } = await searchIndex.query(
        NOTE_INDEX_WAIT,
        "choose",
        set,
        targets,
        extractKeyPhrases(brief),
      );
      const { text, notes } = buildKnowledgeSection(set, result, store.config.settings["knowledge.budget"]);
      return text ? [{ kind: "reference", text, given: { notes } }] : [];
    } catch (error) {
      tasks.logEvent(task.id, {
        type: "notice",
        text: `The agent was given no notes. ${getErrorMessage(error)}`,
      });
      return [];
    }
  }

  /** Returns the knowledge set `name`. Throws if its directory is missing. */
  private getAvailableSet(name: string) {
    const set = getKnowledgeSet(this.deps.store.home, name);
    if (!set.missing) return set;
    throw new DomainError(
      "refused",
      `${set.path}, the folder of the knowledge set "${name}", is gone. Put it back, or remove the set and add it again.`,
    );
  }
}
