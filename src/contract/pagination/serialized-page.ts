import type { Page } from "./page.ts";

/**
 * A page whose items are already serialized as JSON. The HTTP layer sends `bytes` unchanged; other callers read
 * `items`.
 */
export class SerializedPage<Item> implements Page<Item> {
  readonly total: number;
  readonly next: number | null;
  /** The items as comma-separated JSON values, without enclosing brackets. */
  private readonly itemsJson: Uint8Array;

  constructor(itemsJson: Uint8Array, total: number, { limit, offset }: { limit: number; offset: number }) {
    this.itemsJson = itemsJson;
    this.total = total;
    this.next = offset + limit < total ? offset + limit : null;
  }

  get items(): Item[] {
    return JSON.parse(`[${new TextDecoder().decode(this.itemsJson)}]`) as Item[];
  }

  get bytes(): Uint8Array<ArrayBuffer> {
    const suffix = `],"total":${this.total},"next":${this.next}}`;
    return Buffer.concat([Buffer.from('{"items":['), this.itemsJson, Buffer.from(suffix)]);
  }
}
