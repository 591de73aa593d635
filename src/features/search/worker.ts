/** Entry point of the search index worker thread. */
import { setImmediate as nextTurn } from "node:timers/promises";
import { parentPort, workerData } from "node:worker_threads";
import { Home } from "../../storage/files/home.ts";
import { SearchIndexer } from "./search-indexer.ts";

export interface IndexWorkerData {
  home: string;
  shellSecrets: string[];
}

export type IndexWorkerReply =
  | { id: number; result: unknown; epoch: string; hasChanges: boolean }
  | { id: number; error: unknown }
  | "directory-changed";

const { home, shellSecrets } = workerData as IndexWorkerData;
const postReply = (message: IndexWorkerReply) => parentPort?.postMessage(message);
const indexer = new SearchIndexer(new Home(home), shellSecrets, () => postReply("directory-changed"));
const { catalog, finder, feed, notes } = indexer;

const methods = {
  work: indexer.runIndexingStep.bind(indexer),
  outdated: catalog.listOutdatedTaskNumbers.bind(catalog),
  find: finder.find.bind(finder),
  items: feed.listItems.bind(feed),
  runs: feed.listRuns.bind(feed),
  periods: feed.getPeriodMetrics.bind(feed),
  operators: feed.listAgentStats.bind(feed),
  notes: notes.list.bind(notes),
  note: notes.read.bind(notes),
  graph: notes.buildGraph.bind(notes),
  choose: notes.selectRelevantNotes.bind(notes),
};
export type IndexWorkerMethods = typeof methods;

parentPort?.on(
  "message",
  async (message: { id: number; name: keyof IndexWorkerMethods; args: unknown[] } | "close") => {
    if (message === "close") {
      indexer.close();
      process.exit();
    }
    const { id, name, args } = message;
    try {
      // Yield to the event loop, so that the watch event of a file saved just before the query is handled first.
      await nextTurn();
      const result = await Reflect.apply(methods[name], null, args);
      postReply({ id, result, epoch: indexer.getEpoch(), hasChanges: indexer.files.hasChanges });
    } catch (error) {
      postReply({ id, error });
    }
  },
);
