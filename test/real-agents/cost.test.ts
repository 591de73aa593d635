import { test } from "vitest";
import { createAgentFixture } from "./agent-fixture.ts";
import { AGENT_ADAPTERS } from "./agents.ts";

/** The price in USD that each agent reports for one reply of the mock model. */
const REPLY_COST_BY_AGENT = { claude: 0.005, opencode: 0.00375 };

test.concurrent.for(AGENT_ADAPTERS.filter(({ reportsCost }) => reportsCost))(
  "$name: each run of a resumed conversation adds only its own cost",
  async (agent, context) => {
    const fixture = await createAgentFixture(context, agent);
    const { board, model } = fixture;
    await board.start();
    await fixture.startTask("Say hello");
    for (const text of ["Again", "Once more", "One last time"]) {
      await fixture.waitForDelivery();
      await board.call("task.return", { id: "T-1", text });
    }
    const { usage } = await fixture.waitForDelivery();

    // An agent requests a title in the background, so that request may or may not be in the reported cost.
    const chargedReplyCount = Math.round(usage.cost / REPLY_COST_BY_AGENT[agent.name]);
    context.expect(chargedReplyCount).toBeGreaterThanOrEqual(model.requests.length);
    context.expect(chargedReplyCount).toBeLessThanOrEqual(model.totalRequestCount);
  },
);
