/** A seeded generator (a Weyl sequence through MurmurHash3's finaliser), so that every run can be repeated. */
export class Random {
  #state = 0;

  /** Several seeds, such as a run's seed and an item's index, give an independent stream for each combination. */
  constructor(...seeds: number[]) {
    for (const seed of seeds) this.#state = scramble(scramble(this.#state + 1) ^ seed);
  }

  /** In [low, high). */
  uniform(low = 0, high = 1): number {
    this.#state = (this.#state + 0x9e3779b9) | 0;
    return low + ((high - low) * scramble(this.#state)) / 2 ** 32;
  }

  /** In [low, high), with every ratio equally likely. */
  logUniform(low: number, high: number): number {
    return low * (high / low) ** this.uniform();
  }

  /** An integer in [0, count). */
  below(count: number): number {
    return Math.floor(this.uniform(0, count));
  }

  chance(probability: number): boolean {
    return this.uniform() < probability;
  }

  /** Box–Muller. */
  normal(mean = 0, deviation = 1): number {
    return mean + deviation * Math.sqrt(-2 * Math.log(1 - this.uniform())) * Math.cos(this.uniform(0, 2 * Math.PI));
  }

  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)];
  }

  shuffled<T>(items: readonly T[]): T[] {
    const result = [...items];
    for (let last = result.length - 1; last > 0; last--) {
      const other = this.below(last + 1);
      [result[last], result[other]] = [result[other], result[last]];
    }
    return result;
  }
}

function scramble(value: number): number {
  const first = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return (second ^ (second >>> 16)) >>> 0;
}
