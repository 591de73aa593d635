/**
 * Copies `package-lock.json` to `scripts/locked-versions.json`. npm omits the lockfile from a package, but an install
 * from git must build with the locked versions. Run `npm run lock` after changing a dependency.
 */
import { copyFileSync } from "node:fs";

copyFileSync(
  new URL("../package-lock.json", import.meta.url),
  new URL("locked-versions.json", import.meta.url),
);
