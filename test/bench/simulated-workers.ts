/**
 * Starts real workers on real broker connections. Their runs have no agent or worktree, and emit a timestamp once per
 * second.
 */
import { tmpdir } from "node:os";
import manifest from "../../package.json" with { type: "json" };
import { BrokerConnection } from "../../src/runner/remote/broker.ts";
import { Worker } from "../../src/runner/remote/worker.ts";

const [url, count, slots] = process.argv.slice(2);

const repositoryCache = {
  buildLocalSpec: ({ spec, tip }) => ({
    ...spec,
    lastSaved: tip,
    site: { ...spec.site, worktreePath: tmpdir() },
  }),
  prepareBranch: async () => {},
  removeIdleWorktrees: async () => {},
  findAgentCommand: () => null,
};

function startRun(spec, listener) {
  let outputTimer: NodeJS.Timeout;
  const emitTimestamp = () => listener.onTranscriptLine({ type: "text", text: `${Date.now()}\n` });
  return {
    prepare: async () => ({ confined: false, saved: null }),
    open: async () => ({ session: spec.run, resumed: false, hasTools: false, version: null, models: [] }),
    getExternalChanges: async () => null,
    prompt() {
      emitTimestamp();
      outputTimer = setInterval(emitTimestamp, 1000);
      return new Promise(() => {});
    },
    takeUsage: () => null,
    isAlive: async () => true,
    interrupt() {},
    abort: () => clearInterval(outputTimer),
    close: async () => null,
  };
}

for (let number = 1; number <= Number(count); number++) {
  const name = `simulated-${number}`;
  const options = {
    name,
    id: name,
    version: manifest.version,
    slots: Number(slots),
    labels: [],
    runner: { start: startRun },
    repositoryCache,
    log() {},
  };
  new Worker(await BrokerConnection.connect({ url }, name), options);
}
