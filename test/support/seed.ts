import * as fc from "fast-check";

// A fixed seed makes property tests deterministic. Set `SEED` to generate other cases.
fc.configureGlobal({ seed: Number(process.env.SEED ?? 1) });
