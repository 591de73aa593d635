/** The benchmarks that are run against Mission Control only. */

import { rmSync } from "node:fs";
import { join } from "node:path";
import type { TestServer } from "../support/test-server.ts";
import { assertMinResultCount, type Benchmark, measureDuration } from "./comparison-benchmarks.ts";
import { getProcessTreeMegabytes } from "./process-metrics.ts";
import { getSampleWord } from "./product.ts";

const TRANSCRIPT_LINE_COUNT = 100_000;

let longChatTaskId = "";

async function createLongChatTask(board: TestServer): Promise<string> {
  const { id } = await board.runTask();
  const formatLine = (n: number) =>
    `${JSON.stringify({ n, at: "2027-01-01T00:00:00.000Z", after: 99, type: "text", text: `line ${n}\n` })}\n`;
  const lines = Array.from({ length: TRANSCRIPT_LINE_COUNT }, (_, index) => formatLine(index + 1));
  board.writeHomeFiles({ [`history/${id}/run-1.jsonl`]: lines.join("") });
  return id;
}

export const MISSIONCTL_BENCHMARKS: Benchmark<TestServer>[] = [
  {
    name: "Filter the board",
    measure: (board, round) =>
      measureDuration(() => board.call("board.show", { query: `${getSampleWord(round)} ${round}` })),
  },
  { name: "The inbox", measure: (board) => measureDuration(() => board.call("ask.list", {})) },
  {
    name: "Find duplicates",
    measure: (board, round) =>
      measureDuration(() => board.call("task.similar", { prompt: `Mend the ${getSampleWord(round)} flow` })),
  },
  {
    name: "End of a 100,000-line chat",
    async measure(board) {
      longChatTaskId ||= await createLongChatTask(board);
      return measureDuration(() =>
        assertMinResultCount(
          1,
          board.call("task.log", { id: longChatTaskId }).then(({ items }) => items),
        ),
      );
    },
  },
  {
    name: "A task's diff",
    measure: (board) => measureDuration(() => board.call("task.diff", { id: longChatTaskId })),
  },
  {
    // Mean interval between consecutive `progress` tool calls in the timeline. Each call opens a new MCP session.
    name: "MCP connect and tool call",
    rounds: 1,
    async measure(board) {
      board.addAgent("caller", Array(22).fill({ tool: "progress", input: { text: "Here" } }));
      const { id } = await board.runTask({ agent: "caller" });
      const calls = (await board.listEvents(id)).filter((event) => event.type === "progress");
      return (Date.parse(calls.at(-1).at) - Date.parse(calls[0].at)) / (calls.length - 1);
    },
  },
  {
    name: "Memory after all of the above, MB",
    rounds: 1,
    turns: 1,
    measure: async (board) => getProcessTreeMegabytes((await board.call("status", {})).pid),
  },
  {
    name: "Export every task",
    rounds: 1,
    measure: (board) => measureDuration(() => board.call("export", {})),
  },
  {
    name: "Start to first board, with no index",
    rounds: 1,
    async measure(board) {
      await board.stop();
      rmSync(join(board.home, ".cache"), { recursive: true, force: true });
      return measureDuration(async () => (await board.start()).call("board.show", {}));
    },
  },
];
