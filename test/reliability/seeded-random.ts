import { createHash } from "node:crypto";

/** A deterministic random number generator: the same `seed` produces the same sequence. */
export class SeededRandom {
  private readonly seed: number;
  private bytes = Buffer.alloc(0);
  private offset = 0;
  private blockCount = 0;

  constructor(seed: number) {
    this.seed = seed;
  }

  nextInt(limit: number): number {
    if (this.offset === this.bytes.length) {
      this.bytes = createHash("shake128", { outputLength: 1024 })
        .update(`${this.seed} ${this.blockCount++}`)
        .digest();
      this.offset = 0;
    }
    this.offset += 4;
    return this.bytes.readUInt32LE(this.offset - 4) % limit;
  }

  isOneIn(count: number): boolean {
    return this.nextInt(count) === 0;
  }

  pick<Item>(items: readonly Item[]): Item | undefined {
    return items.length > 0 ? items[this.nextInt(items.length)] : undefined;
  }
}
