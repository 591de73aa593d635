/** Starts an agent outside any task to verify its configuration. */
import { randomUUID } from "node:crypto";
import { mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { AgentFailure } from "../../agents/agent-process.ts";
import type { AgentRegistry } from "../../agents/registry.ts";
import type { OperationOutput } from "../../contract/index.ts";
import { getErrorMessage } from "../../core/errors/domain-error.ts";
import { SecretMasker } from "../../core/text/masking.ts";
import { SECOND_MS } from "../../core/time/durations.ts";
import type { Runtime } from "../../engine/runtime/runtime.ts";
import { startAgent } from "../../runner/start-agent.ts";
import type { Store } from "../../storage/store.ts";

interface Dependencies {
  runtime: Runtime;
  store: Store;
  agents: AgentRegistry;
}

export async function testAgent(
  deps: Dependencies,
  name: string,
  shouldSendPrompt: boolean,
): Promise<OperationOutput<"agent.test">> {
  const launch = deps.agents.buildLaunchSpec(name);
  const masker = new SecretMasker(Object.values(deps.agents.getSecrets(name).read()));
  const startSeconds = deps.store.config.settings["timeouts.agentStart"];
  using directory = mkdtempDisposableSync(join(tmpdir(), "missionctl-trial-"));
  let reply = "";
  const { process, session } = startAgent(
    // Omit the model when no prompt is sent, so that an invalid model does not prevent listing the available models.
    {
      launch: shouldSendPrompt ? launch : { ...launch, model: null },
      level: "ask",
      planning: true,
      variables: {},
      resume: null,
      board: null,
      startSeconds,
    },
    { cwd: directory.path, mark: { variable: deps.runtime.markVariable, run: randomUUID() }, sandbox: null },
    {
      onTranscriptLine: (event) => {
        if (event.type === "text") reply += event.text;
      },
      onPermission: async () => false,
      onQuestion: async () => null,
    },
  );
  try {
    const { version, models } = await session.open();
    if (!shouldSendPrompt)
      return { ok: true, message: "It starts and speaks the protocol.", version, models };
    const pendingReply = session.prompt({ text: "Reply with the one word: ready", files: [] });
    const replyResult = await Promise.race([
      pendingReply,
      sleep(startSeconds * SECOND_MS, false, { ref: false }),
    ]);
    const message = replyResult
      ? `It answered: ${masker.maskText(reply).trim().slice(0, 200)}`
      : `Its model did not answer within ${startSeconds} s.`;
    return { ok: replyResult !== false, message, version, models };
  } catch (error) {
    const detail = error instanceof AgentFailure && error.detail ? `\n${error.detail}` : "";
    return {
      ok: false,
      message: masker.maskText(getErrorMessage(error) + detail),
      version: null,
      models: [],
    };
  } finally {
    await process.terminate(300);
  }
}
