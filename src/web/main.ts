/**
 * Entry point, kept small. Signs in and fetches the first screen's data while the browser compiles the rest of the app.
 */

import { signInFromLink } from "./api/session.ts";
import { fetchInitialData } from "./app/initial-data.ts";
import "./styles.css";

// Other chunks import from this module, so a top-level `await` would deadlock.
async function main(): Promise<void> {
  const signInPromise = signInFromLink();
  // React Aria calls `supportedLocalesOf` on load. The first call takes over 10 ms, so make it while sign-in is
  // pending.
  Intl.DateTimeFormat.supportedLocalesOf("en");
  await signInPromise;
  const [firstScreenData, { startApp }] = await Promise.all([fetchInitialData(), import("./start.tsx")]);
  startApp(firstScreenData);
}

void main();
