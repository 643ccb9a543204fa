/** Keeps a decoder from one recording to the next, since making one costs more than decoding a short clip. */
export class Pool<T> {
  #idle: { key: string; item: T } | undefined;

  /** The idle item, if it was given back under the same key. */
  take(key = ''): T | undefined {
    if (this.#idle?.key !== key) return undefined;
    const { item } = this.#idle;
    this.#idle = undefined;
    return item;
  }

  giveBack(item: T, key = ''): void {
    this.#idle = { key, item };
  }
}
