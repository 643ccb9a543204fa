import { type Bands, startOf } from './bands.ts';
import { BLOCK_TYPE, SLOTS, SUBBANDS } from './matrices.ts';
import { type Mp3Memory, PAST_VECTORS } from './memory.ts';
import type { Granule } from './side-info.ts';

/** The subbands of a mixed block that have normal blocks. */
const MIXED_SUBBANDS = 2;
/** How many lines into the next subband the alias butterflies reach. */
const ALIAS_REACH = 8;

/** Turns one channel's spectra into samples. Subbands above the last line that is in use cost nothing. */
export class FilterBank {
  readonly #memory: Mp3Memory;
  readonly #lines: Float32Array;
  readonly #state: Mp3Memory['channels'][number];
  #previousSubbands = 0;

  constructor(memory: Mp3Memory, channel: number) {
    this.#memory = memory;
    this.#lines = memory.lines[channel];
    this.#state = memory.channels[channel];
    this.#state.blocks.fill(0);
    this.#state.vectors.fill(0);
  }

  /** Writes a granule's samples to the channel's output, from `offset` on. Lines past `lineCount` are zero. */
  synthesise(granule: Granule, lineCount: number, offset: number): void {
    const { kernels, subbandSamples, modulation, stride, window, subbands: width } = this.#memory;
    const { blocks, vectors, output } = this.#state;
    const current = this.#addBlocks(granule, lineCount);
    const subbands = Math.max(1, current, this.#previousSubbands);
    this.#previousSubbands = current;
    kernels.advanceMp3Blocks(blocks.byteOffset, subbandSamples.byteOffset, subbands);

    vectors.copyWithin(0, SLOTS * stride).fill(0, PAST_VECTORS * stride);
    const fresh = vectors.byteOffset + 4 * PAST_VECTORS * stride;
    kernels.multiplyAdd(fresh, subbandSamples.byteOffset, 1, SLOTS, modulation, SLOTS, subbands, stride);
    kernels.windowMp3Vectors(fresh, stride, window, width, output.byteOffset + 4 * offset);
  }

  /** The inverse MDCT of each subband, added to what the last granule left. Returns how many subbands sound. */
  #addBlocks({ blockType, mixed, bands }: Granule, lineCount: number): number {
    const { kernels, aliasFactors, subbands: limit } = this.#memory;
    const isShort = blockType === BLOCK_TYPE.short;
    const reach = isShort ? this.#interleaveWindows(bands, lineCount) : lineCount;
    const subbands = Math.min(limit, Math.ceil((reach + ALIAS_REACH) / SLOTS));
    const normal = mixed ? Math.min(subbands, MIXED_SUBBANDS) : 0;
    kernels.reduceMp3Aliases(this.#lines.byteOffset, isShort ? normal : Math.min(SUBBANDS, subbands + 1), aliasFactors);
    this.#transform(0, normal, BLOCK_TYPE.normal);
    this.#transform(normal, subbands, blockType);
    return subbands;
  }

  #transform(from: number, to: number, blockType: number): void {
    if (from === to) return;
    const { kernels, blockMatrices } = this.#memory;
    const blocks = this.#state.blocks.byteOffset + 4 * 2 * SLOTS * from;
    const lines = this.#lines.byteOffset + 4 * SLOTS * from;
    kernels.multiplyAdd(blocks, lines, SLOTS, 1, blockMatrices[blockType], to - from, SLOTS, 2 * SLOTS);
  }

  /** A short band comes a window after another, and goes on in order of frequency. Returns the new `lineCount`. */
  #interleaveWindows(bands: Bands, lineCount: number): number {
    const lines = this.#lines;
    const copy = this.#memory.unscaled;
    copy.set(lines);
    let band = bands.longCount;
    for (; startOf(bands, band) < lineCount; band += 3) {
      const start = startOf(bands, band);
      const width = bands.ends[band] - start;
      for (let i = 0; i < width; i++) {
        for (let window = 0; window < 3; window++) lines[start + 3 * i + window] = copy[start + window * width + i];
      }
    }
    return startOf(bands, band);
  }
}
