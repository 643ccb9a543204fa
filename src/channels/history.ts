import { SILENCE } from '../dsp/scales.ts';
import type { Workspace } from '../kernels/workspace.ts';
import { BANDS } from './band-levels.ts';

/** Frames that are taken in together: 0.2 s. */
export const BLOCK = 10;
export const BLOCKS_A_SECOND = 5;
/** Leaks, noise and peaks are learned from this many blocks: 30 s. */
export const REMEMBERED_BLOCKS = 150;
/** The most frames by which bleed may lag its source, or lead it: 2 s. */
export const MAX_LAG = 100;
/** Frames kept: a power of two with room for those blocks and a lag. */
const RING = 2048;
/** In dB a frame: the decay of a room that rings for 0.6 s. */
const DECAY = 2;

/** Where a frame's bands begin in `levels` and `held`. */
export const rowOf = (frame: number): number => (frame & (RING - 1)) * BANDS;

/** What is remembered of one channel. Levels are in dB, and a frame's loudness is their mean over the bands. */
export class History {
  readonly levels = new Float32Array(RING * BANDS).fill(SILENCE);
  /** The levels as they would die away in a room. */
  readonly held = this.levels.slice();
  /** The loudest frame of each remembered block. */
  readonly crests: { frame: number; loudness: number }[] = [];
  /** The loudness of the channel's loud sounds. */
  peak = SILENCE;
  /** The level of its noise in each band. */
  readonly floor = new Float32Array(BANDS);
  /** Frames taken in. */
  end = 0;
  readonly #workspace: Workspace;
  /** The latest block's changes, after those of two lags' frames. */
  readonly #changes: number;
  /** Each band's least level in each remembered second. */
  readonly #troughs: Float32Array[] = [];

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.#changes = workspace.reserve(4 * (2 * MAX_LAG + BLOCK) * BANDS);
  }

  /** The address of a recent frame's changes. */
  changesAt(frame: number): number {
    return this.#changes + 4 * (frame - this.end + 2 * MAX_LAG + BLOCK) * BANDS;
  }

  /** Takes a block from `BandLevels`. Silence fills one that is short. */
  add(levels: Float32Array, changes: Float32Array): void {
    const recent = this.#workspace.floats(this.#changes, (2 * MAX_LAG + BLOCK) * BANDS).copyWithin(0, BLOCK * BANDS);
    recent.fill(0, -BLOCK * BANDS).set(changes, 2 * MAX_LAG * BANDS);
    if (this.end % (BLOCK * BLOCKS_A_SECOND) === 0 && levels.length > 0) this.#troughs.push(levels.slice(0, BANDS));
    if (this.#troughs.length > REMEMBERED_BLOCKS / BLOCKS_A_SECOND) this.#troughs.shift();
    const trough = this.#troughs[this.#troughs.length - 1];
    const crest = { frame: this.end, loudness: SILENCE };
    for (let at = 0; at < BLOCK * BANDS; at += BANDS, this.end++) {
      const [row, before] = [rowOf(this.end), rowOf(this.end - 1)];
      let sum = 0;
      for (let band = 0; band < BANDS; band++) {
        const level = at < levels.length ? levels[at + band] : SILENCE;
        this.levels[row + band] = level;
        this.held[row + band] = Math.max(level, this.held[before + band] - DECAY);
        if (at < levels.length && level < trough[band]) trough[band] = level;
        sum += level;
      }
      if (sum / BANDS > crest.loudness) [crest.frame, crest.loudness] = [this.end, sum / BANDS];
    }
    if (this.crests.push(crest) > REMEMBERED_BLOCKS) this.crests.shift();
  }

  /** Brings `peak` and `floor` up to date. */
  learn(): void {
    // The second loudest block, because a knock fills one and a word two.
    const crests = new Float32Array(this.crests.map(({ loudness }) => loudness)).sort();
    this.peak = crests[Math.max(0, crests.length - 2)];
    // Somebody who talks on and on still pauses in a quarter of the seconds.
    const troughs = new Float32Array(this.#troughs.length);
    for (let band = 0; band < BANDS; band++) {
      for (let second = 0; second < troughs.length; second++) troughs[second] = this.#troughs[second][band];
      this.floor[band] = troughs.sort()[troughs.length >> 2];
    }
  }
}
