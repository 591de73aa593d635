/** The bundle's entry point. Kept minimal, since only modules loaded after `enableCompileCache()` use the cache. */
import { enableCompileCache } from "node:module";

enableCompileCache();
void import("./main.ts");
