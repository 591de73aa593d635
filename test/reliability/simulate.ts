/**
 * `npm run simulate -- COUNT [FIRST]`: runs `COUNT` simulations from seed `FIRST`, and prints each seed that violates
 * an invariant.
 */
import { runSimulation } from "./simulation.ts";

// Clears `PATH`: the simulation needs no host programs and must not find any.
process.env.PATH = "";
const [count = 1000, firstSeed = 1] = process.argv.slice(2).map(Number);
const observedEvents = new Set<string>();
let failureCount = 0;
for (let seed = firstSeed; seed < firstSeed + count; seed++) {
  await runSimulation(seed, observedEvents).catch((error) => {
    failureCount++;
    console.error(error);
  });
}
console.log(`Seen: ${[...observedEvents].sort().join(" ")}`);
console.log(`${count - failureCount} passed, ${failureCount} failed`);
process.exit(failureCount > 0 ? 1 : 0);
