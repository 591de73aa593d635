import { paginateItems } from "../../contract/pagination/paginate.ts";
import type { ChangeFeed } from "../../engine/events/change-feed.ts";
import { createToolHandler, type Feature } from "../../engine/feature.ts";
import type { TaskService } from "../../engine/tasks/task-service.ts";
import { listKnowledgeSets } from "../../storage/knowledge/knowledge-sets.ts";
import type { Store } from "../../storage/store.ts";
import type { SearchIndex } from "../search/search-index.ts";
import type { SearchService } from "../search/search-service.ts";
import { KnowledgeService } from "./knowledge-service.ts";
import { readNoteAsAgent, searchAsAgent } from "./search-tools.ts";

interface Dependencies {
  feed: ChangeFeed;
  store: Store;
  tasks: TaskService;
  searchIndex: SearchIndex;
  search: SearchService;
}

/** Knowledge sets: directories of notes that a task's agent receives in its prompt and can search. */
export function createKnowledgeFeature(deps: Dependencies) {
  const { store, search } = deps;
  const knowledge = new KnowledgeService(deps);
  return {
    handlers: {
      "knowledge.list": () => paginateItems(listKnowledgeSets(store.home)),
      "knowledge.add": ({ name, path }) => knowledge.addSet(name, path),
      "knowledge.remove": ({ name }) => knowledge.removeSet(name),
      "knowledge.notes": (input) => knowledge.listNotes(input),
      "knowledge.read": ({ name, note }) => knowledge.readNote(name, note),
      "knowledge.graph": (input) => knowledge.buildGraph(input),
      "run.search": createToolHandler((driver, input) => searchAsAgent(search, driver, input)),
      "run.note": createToolHandler((driver, input) => readNoteAsAgent(knowledge, driver, input)),
    },
    hooks: {
      buildPromptSections: (task) => knowledge.buildPromptSections(task),
      listToolRoles: (task) => (task.knowledge === null ? [] : ["reader"]),
    },
  } satisfies Feature;
}
