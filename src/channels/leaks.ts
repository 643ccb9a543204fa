import { mean } from '../dsp/arrays.ts';
import type { Workspace } from '../kernels/workspace.ts';
import { BANDS } from './band-levels.ts';
import { BLOCK, type History, REMEMBERED_BLOCKS, rowOf } from './history.ts';

/** Bleed through the room, and an echo each way. */
const MAX_DELAYS = 3;
/** A delay's match must stand this many standard deviations above chance. A false one has too low a gain to matter. */
const SIGNIFICANT = 4;
/** Frames on each side that belong to the same delay. */
const DELAY_WIDTH = 3;
/** Within this many dB of its peak, and as many above its noise, a source is loud enough to measure a leak by. */
const LOUD_RANGE = 12;
/** The quantiles of target − source that are the leak. Below lie breaths, which do not carry, and above, overlap. */
const [LOWEST, HIGHEST] = [0.1, 0.4];
/** The weight of a moment at which the channels do not match, where a perfect match adds 1. */
const UNMATCHED_WEIGHT = 0.25;
/** In dB. Sound that went to another microphone and came back would be at least this much weaker. */
const ROUND_TRIP_LOSS = 12;
/** The match that unrelated sounds reach over a few moments. */
const CHANCE_MATCH = 0.1;

/** Frame t of `target` holds frame t − lag of `source`, with these gains in dB. */
export interface Leak {
  readonly target: History;
  readonly source: History;
  readonly lag: number;
  readonly gains: Float32Array;
  /** How well the changes matched, from 0 to 1, at the moments that gave the gains. */
  readonly match: number;
}

/** Learns how two channels leak into each other: the delays from how their changes match, and the gains from levels. */
export class ChannelPair {
  readonly #workspace: Workspace;
  readonly #a: History;
  readonly #b: History;
  readonly #reach: number;
  /** A row for each remembered block, and then their sum. Column `reach + lag` is for `a` being `lag` frames late. */
  readonly #matches: number;
  readonly #columns: number;

  constructor(workspace: Workspace, a: History, b: History, reach: number) {
    this.#workspace = workspace;
    this.#a = a;
    this.#b = b;
    this.#reach = reach;
    this.#columns = (2 * reach + 4) & ~3;
    this.#matches = workspace.reserve(4 * this.#columns * (REMEMBERED_BLOCKS + 1));
  }

  /** Matches each channel's latest block with the other's past. */
  add(): void {
    const [a, b, reach] = [this.#a, this.#b, this.#reach];
    const first = a.end - BLOCK;
    const centre = this.#rowAt(first) + 4 * reach;
    const { correlate } = this.#workspace.kernels;
    correlate(a.changesAt(first), b.changesAt(first), BLOCK * BANDS, -BANDS, reach + 1, centre);
    correlate(b.changesAt(first), a.changesAt(first - reach), BLOCK * BANDS, BANDS, reach, centre - 4 * reach);
  }

  learn(): Leak[] {
    return this.#delays().flatMap((lag) => {
      const leaks = [this.#measure(this.#a, this.#b, lag), this.#measure(this.#b, this.#a, -lag)];
      // An echo goes one way only.
      const least = Math.max(...leaks.map((leak) => leak?.match ?? 0)) / 3;
      const [weak, strong] = leaks
        .filter((leak): leak is Leak => leak !== undefined && leak.match >= least)
        .sort((x, y) => mean(x.gains) - mean(y.gains));
      if (!strong) return weak ?? [];
      // While only one talker has been heard, each channel explains the other. The weaker leak is the likelier.
      return mean(weak.gains) + mean(strong.gains) > -ROUND_TRIP_LOSS ? [weak] : [weak, strong];
    });
  }

  #rowAt(frame: number): number {
    return this.#matches + 4 * this.#columns * (Math.floor(frame / BLOCK) % REMEMBERED_BLOCKS);
  }

  #delays(): number[] {
    const reach = this.#reach;
    // With no room for an echo there is also no measure of chance.
    if (reach === 0) return [0];
    const sums = this.#workspace.floats(this.#matches + 4 * this.#columns * REMEMBERED_BLOCKS, 2 * reach + 1).fill(0);
    for (const { frame } of this.#a.crests) {
      this.#workspace.kernels.addWeighted(sums.byteOffset, this.#rowAt(frame), sums.length, 1);
    }
    // A strong peak has ripples around it.
    const least = Math.max(SIGNIFICANT * deviationOf(sums), sums[indexOfMax(sums)] / 5);
    const delays: number[] = [];
    for (let best = indexOfMax(sums); sums[best] > least && delays.length < MAX_DELAYS; best = indexOfMax(sums)) {
      delays.push(best - reach);
      sums.fill(0, Math.max(0, best - DELAY_WIDTH), best + DELAY_WIDTH + 1);
    }
    return delays;
  }

  #measure(target: History, source: History, lag: number): Leak | undefined {
    const matches = this.#workspace.floats(this.#matches, this.#columns * REMEMBERED_BLOCKS);
    const column = this.#reach + (target === this.#a ? lag : -lag);
    const loud = Math.max(source.peak - LOUD_RANGE, mean(source.floor) + LOUD_RANGE);
    const moments = source.crests
      .filter(({ frame, loudness }) => loudness >= loud && frame + lag >= 0)
      .filter(({ frame }) => frame + Math.max(0, lag) + 1 < source.end)
      .map(({ frame }) => {
        // A frame later, both have reached their crest, even where the delay falls between two frames.
        const [to, from] = [rowOf(frame + lag + 1), rowOf(frame + 1)];
        let ratio = 0;
        for (let band = 0; band < BANDS; band++) ratio += target.held[to + band] - source.held[from + band];
        const match = matches[(this.#rowAt(frame + Math.max(0, lag)) - this.#matches) / 4 + column] / BLOCK;
        return { to, from, ratio, match, weight: UNMATCHED_WEIGHT + Math.max(0, match) };
      })
      .sort((x, y) => x.ratio - y.ratio);
    if (moments.length === 0) return undefined;
    const total = moments.reduce((sum, { weight }) => sum + weight, 0);
    const gains = new Float32Array(BANDS);
    let [below, matched] = [0, 0];
    for (const { to, from, match, weight } of moments) {
      const share = (Math.min(HIGHEST, below + weight / total) - Math.max(LOWEST, below)) / (HIGHEST - LOWEST);
      below += weight / total;
      if (share <= 0) continue;
      matched += share * match;
      for (let band = 0; band < BANDS; band++)
        gains[band] += share * (target.held[to + band] - source.held[from + band]);
    }
    return { target, source, lag, gains, match: matched };
  }
}

export function indexOfMax(values: Float32Array): number {
  let best = 0;
  for (let index = 1; index < values.length; index++) if (values[index] > values[best]) best = index;
  return best;
}

/** The standard deviation of values around 0, from their median size, which peaks do not move. */
export const deviationOf = (values: Float32Array): number => values.map(Math.abs).sort()[values.length >> 1] / 0.6745;

/** Whether the channels are microphones in one room: sound reaches them together, and no clear echo follows. */
export function shareARoom(leaks: readonly Leak[]): boolean {
  const bestMatch = (isPrompt: boolean) =>
    Math.max(0, ...leaks.filter(({ lag }) => Math.abs(lag) <= DELAY_WIDTH === isPrompt).map(({ match }) => match));
  return bestMatch(true) > Math.max(CHANCE_MATCH, 2 * bestMatch(false));
}
