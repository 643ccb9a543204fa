import { PANEL_CHANNELS } from './multiply';
import { TILE_STEPS, TILE_TAPS } from './winograd';

/** Rows of a matrix product that repay fetching its weights. */
const BLOCK_ROWS: usize = 32;

/** A layer's sizes. src/network/shape.ts says what they mean. */
export class Shape {
  inBands!: usize;
  inChannels!: usize;
  outBands!: usize;
  outChannels!: usize;
  height!: usize;
  stride!: usize;
  padding!: usize;
  taps!: usize;
  dilation!: usize;
  /** Steps before and after the present one that the taps reach. */
  past!: usize;
  future!: usize;
  residual!: bool;

  /** Inputs that one tap of one output reads. They lie side by side. */
  get depth(): usize {
    return this.height * this.inChannels;
  }

  get paddedChannels(): usize {
    return ((this.outChannels + PANEL_CHANNELS - 1) / PANEL_CHANNELS) * PANEL_CHANNELS;
  }

  /** Whether Winograd's tiles fit the layer. */
  get isTiled(): bool {
    return this.taps === TILE_TAPS;
  }

  /** Steps to work on at once: whole groups of tiles, and few where there are many bands, so as to stay in the cache. */
  get blockSteps(): usize {
    let tiles: usize = 2;
    while (tiles * this.outBands < BLOCK_ROWS) tiles *= 2;
    return TILE_STEPS * this.dilation * ((tiles + this.dilation - 1) / this.dilation);
  }
}
