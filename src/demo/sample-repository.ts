/** Source files of the demo repository (a small shop), including the variants that the demo script writes. */

export function renderCartSource({ rounds = false, freeShippingFrom = 0 } = {}): string {
  const sum = "items.reduce((sum, item) => sum + item.price * item.quantity, 0)";
  const shipping = freeShippingFrom
    ? `  if (subtotal(items) >= ${freeShippingFrom}) return 0;\n  return items.length > 0 ? 4.9 : 0;`
    : "  return items.length > 0 ? 4.9 : 0;";
  return `export function subtotal(items) {
${rounds ? `  const exact = ${sum};\n  return Math.round(exact * 100) / 100;` : `  return ${sum};`}
}

export function shipping(items) {
${shipping}
}
`;
}

export function renderCartTest(extraTests = ""): string {
  return `import assert from "node:assert/strict";
import { test } from "node:test";
import { shipping, subtotal } from "./cart.js";

test("adds up the items", () => {
  assert.equal(subtotal([{ price: 5, quantity: 2 }]), 10);
});

test("an empty cart ships for nothing", () => {
  assert.equal(shipping([]), 0);
});
${extraTests}`;
}

export const SAMPLE_REPOSITORY_FILES = {
  "README.md":
    "# Shop\n\nA sample repository for the Mission Control demo. Run its tests with `node --test`.\n",
  "package.json": '{\n  "name": "shop",\n  "private": true,\n  "type": "module"\n}\n',
  "cart.js": renderCartSource(),
  "cart.test.js": renderCartTest(),
};
