import * as fc from "fast-check";
import { expect, test } from "vitest";
import { buildKnowledgeSection } from "./knowledge-section.ts";

test("the section fits within the budget and reports exactly the notes that it contains", async () => {
  await fc.assert(
    fc.property(fc.array(fc.nat(6000)), fc.nat(15_000), (lengths, budget) => {
      const selectedNotes = lengths.map((length, index) => ({
        note: `n${index}`,
        text: "x".repeat(length),
        beside: null,
      }));
      const { text, notes } = buildKnowledgeSection("team", selectedNotes, budget);
      expect(text?.length ?? 0).toBeLessThanOrEqual(budget);
      expect(text?.match(/(?<=### \[\[)\w+/g) ?? []).toEqual(notes);
      if (budget > 1000 && lengths[0]) expect(notes[0]).toBe("n0");
    }),
  );
});
