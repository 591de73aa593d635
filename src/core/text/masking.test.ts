import * as fc from "fast-check";
import { expect, test } from "vitest";
import { findLikelySecrets, SecretMasker } from "./masking.ts";

test("a secret is masked for any chunking of the stream", async () => {
  const masker = new SecretMasker(["abab-secret"]);
  const property = fc.property(fc.array(fc.integer({ min: 1, max: 6 }), { minLength: 40 }), (sizes) => {
    let [remainingInput, pendingText, emittedText] = ["x ab abab-secret, ababab-secret y", "", ""];
    for (const size of sizes) {
      const text = masker.maskText(pendingText + remainingInput.slice(0, size));
      const safeLength = text.length - masker.getPartialMatchLength(text);
      [remainingInput, pendingText, emittedText] = [
        remainingInput.slice(size),
        text.slice(safeLength),
        emittedText + text.slice(0, safeLength),
      ];
    }
    expect(emittedText + pendingText).toBe("x ab ••••••, ab•••••• y");
  });
  await fc.assert(property);
});

test("a secret is masked in nested data, also where JSON has escaped it", () => {
  const masker = new SecretMasker(['pa"ss\\word']);
  expect(
    masker.maskData({ type: "x", list: [{ text: `a pa"ss\\word b ${JSON.stringify('pa"ss\\word')}` }] }),
  ).toEqual({
    type: "x",
    list: [{ text: 'a •••••• b "••••••"' }],
  });
});

test("URL credentials are masked for any variable name, but the password text is not masked elsewhere", () => {
  const variables = { DATABASE: "postgres://shop:postgres@db/shop", SITE: "https://example.com:8443/a@b" };
  expect(new SecretMasker(findLikelySecrets(variables)).maskText(Object.values(variables).join(" "))).toBe(
    "postgres://••••••db/shop https://example.com:8443/a@b",
  );
});
