/** Seeded random values and text, so that every benchmark run generates the same home. */
const splitWords = (text: string) => text.trim().split(/\s+/);

const VERBS = splitWords(
  "Fix Add Remove Rename Cache Validate Document Retry Split Migrate Translate Audit Test",
);
const ADJECTIVES =
  splitWords(`slow empty expired duplicate nightly partial archived nested missing shared signed
  guest weekly stale oversized hidden pending regional`);
export const SAMPLE_NOUNS =
  splitWords(`cart invoice login refund webhook coupon receipt session upload report address
  catalogue parcel ledger avatar password subscription warehouse review currency banner sitemap queue token
  thumbnail export wishlist voucher supplier checkout`);
const PREPOSITIONS = splitWords("before after without inside beside for from until despite");
const PRESENT_TENSE_VERBS = splitWords(
  "breaks hides doubles loses delays replaces needs skips shows rounds locks ignores",
);
const NON_ASCII_WORDS = splitWords("café Größe naïve São 修复登录 配送料金 결제 заказ");
const SYLLABLES = splitWords("ba co di fe gu ha ki lo mu ne pa ri so tu ve xa yo zen mar tol");

export class FakeDataGenerator {
  private state: number;

  constructor(seed: number) {
    this.state = seed;
  }

  /** Returns an integer in `[0, limit)`, using the Park-Miller generator. */
  nextInt(limit: number): number {
    this.state = (this.state * 48_271) % 2_147_483_647;
    return Math.floor((this.state / 2_147_483_647) * limit);
  }

  isOneIn = (count: number) => this.nextInt(count) === 0;

  /** Returns a random element, biased toward low indexes to mimic the frequency of real words and projects. */
  pick<Item>(items: readonly Item[]): Item {
    return items[Math.min(this.nextInt(items.length), this.nextInt(items.length))];
  }

  generateArray<Item>(minLength: number, maxLength: number, createItem: () => Item): Item[] {
    return Array.from({ length: minLength + this.nextInt(maxLength - minLength + 1) }, createItem);
  }

  /** Returns one of thousands of distinct words, so that the search index has a long tail. */
  generateRareWord = () =>
    this.isOneIn(20)
      ? this.pick(NON_ASCII_WORDS)
      : this.generateArray(2, 4, () => this.pick(SYLLABLES)).join("");

  private generateSubject = () => `the ${this.pick(ADJECTIVES)} ${this.pick(SAMPLE_NOUNS)}`;

  generateTitle = () =>
    `${this.pick(VERBS)} ${this.generateSubject()} ${this.pick(PREPOSITIONS)} ${this.generateRareWord()}`;

  generateSentence = () =>
    `When ${this.generateSubject()} ${this.pick(PRESENT_TENSE_VERBS)} ${this.generateRareWord()}, it ${this.pick(PRESENT_TENSE_VERBS)} ${this.generateSubject()}.`;

  generateParagraph = () => this.generateArray(1, 5, this.generateSentence).join(" ");

  generateCodeLine = () =>
    `export const ${this.pick(SAMPLE_NOUNS)}${this.nextInt(1e6)} = "${this.generateRareWord()}";\n`;
}
