import { FFT_SIZE, GROUP_FRAMES, SpectrumGroups } from '../../dsp/spectrogram.ts';
import { Workspace } from '../../kernels/workspace.ts';
import { BANDS, designBands } from './bands.ts';

export { BANDS };
export const PLANES = 2;
/** A feature is stored as the integer nearest to its value times this. */
export const FEATURE_SCALE = 1024;
export const SAMPLE_RATE = 16_000;
/** Samples a frame: 10 ms. */
export const HOP = 160;

/** Frames in the means that cancel the level and the channel. */
const MEAN_FRAMES = 300;
/** How many of the level's frames lie in the future. */
const LEVEL_AHEAD = 20;
/** Frames whose band powers wait for their level: the look-ahead and a group. */
const WAITING_FRAMES = LEVEL_AHEAD + GROUP_FRAMES;
/** A mean power under this is silence: single precision could not hold its inverse. */
const SILENT_POWER = 1e-30;

/** Samples past the end of a group of four frames that are needed before the group comes out. */
export const FEATURE_LOOK_AHEAD = LEVEL_AHEAD * HOP + (FFT_SIZE - HOP) / 2;
/** Samples before a frame that can affect it: the two means, one after the other, and the window. */
export const FEATURE_MEMORY = (2 * MEAN_FRAMES - LEVEL_AHEAD) * HOP + FFT_SIZE;

/** Gets the address of a frame's [BANDS][PLANES] 16-bit features, which the next frame overwrites. */
export type FrameConsumer = (planes: number) => void;

/**
 * Turns 16 kHz samples into the network's input. Frame j is centred on (j + ½) · 10 ms.
 *
 *     plane 1 = ¼ ln(band power / M + 1e-6) + 1, where M is the mean power of all bands in frames j − 279 … j + 20
 *     plane 2 = plane 1 less that band's mean of plane 1 in frames j − 299 … j
 *
 * The means take in only frames that exist. Weights depend on these values, so they must never change.
 */
export class FeatureStream {
  readonly #workspace: Workspace;
  readonly #consume: FrameConsumer;
  readonly #spectra: SpectrumGroups;
  readonly #bandTable: number;
  readonly #pooled: number;
  readonly #waiting: number;
  readonly #meanPowers: number;
  readonly #pastLevels: number;
  readonly #levelSums: number;
  readonly #planes: number;
  #frameCount = 0;

  constructor(workspace: Workspace, consume: FrameConsumer) {
    this.#workspace = workspace;
    this.#consume = consume;
    this.#spectra = new SpectrumGroups(workspace, { windowLength: FFT_SIZE, hop: HOP }, (power, count) =>
      this.#addGroup(power, count),
    );
    this.#bandTable = storeBandTable(workspace);
    this.#pooled = workspace.reserve((BANDS + 1) * 16);
    this.#waiting = workspace.reserve(WAITING_FRAMES * BANDS * 4);
    this.#meanPowers = workspace.reserve(MEAN_FRAMES * 8);
    this.#pastLevels = workspace.reserve(MEAN_FRAMES * BANDS * 2);
    this.#levelSums = workspace.reserve(BANDS * 4);
    this.#planes = workspace.reserve(BANDS * PLANES * 2);
  }

  push(samples: Float32Array): void {
    this.#spectra.push(samples);
  }

  /** Gives out the remaining frames, to make ceil(samples / HOP) in all. The next `push` starts a new recording. */
  flush(): void {
    this.#spectra.flush();
    for (let late = 0; late < LEVEL_AHEAD; late++) this.#advance(this.#frameCount + late, 0);
    this.#frameCount = 0;
    this.#workspace.bytes(this.#meanPowers, this.#planes - this.#meanPowers).fill(0);
  }

  #addGroup(power: number, count: number): void {
    const { kernels } = this.#workspace;
    kernels.poolBands(power, this.#bandTable, BANDS, this.#pooled);
    kernels.lanesToRows(this.#pooled, BANDS, this.#waitingRow(this.#frameCount), BANDS * 4);
    for (let lane = 0; lane < count; lane++) this.#advance(this.#frameCount++, this.#pooled + BANDS * 16 + lane * 4);
  }

  /** Takes frame `newest` into the level, its mean power being at `meanPower` or none at 0, and finishes a frame. */
  #advance(newest: number, meanPower: number): void {
    const { kernels } = this.#workspace;
    const totalPower = kernels.replaceAndSum(this.#meanPowers, MEAN_FRAMES, newest % MEAN_FRAMES, meanPower);
    const frame = newest - LEVEL_AHEAD;
    if (frame < 0) return;
    const level = totalPower / (this.#frameCount - Math.max(0, newest + 1 - MEAN_FRAMES));
    kernels.normaliseFrame(
      this.#waitingRow(frame),
      BANDS,
      level > SILENT_POWER ? 1 / level : 0,
      FEATURE_SCALE,
      this.#pastLevels + (frame % MEAN_FRAMES) * BANDS * 2,
      this.#levelSums,
      Math.min(frame + 1, MEAN_FRAMES),
      this.#planes,
    );
    this.#consume(this.#planes);
  }

  #waitingRow(frame: number): number {
    return this.#waiting + (frame % WAITING_FRAMES) * BANDS * 4;
  }
}

/** The bands as `poolBands` reads them. */
function storeBandTable(workspace: Workspace): number {
  const table = designBands().flatMap(({ firstBin, weights }) => [firstBin, weights.length, ...weights]);
  const address = workspace.reserve(table.length * 4);
  workspace.floats(address, table.length).set(table);
  return address;
}

let clipExtractor: ((samples: Float32Array) => Int16Array) | undefined;

/** The features of a whole clip at 16 kHz, laid out [frame][BANDS][PLANES]. */
export function extractFeatures(samples: Float32Array): Int16Array {
  clipExtractor ??= createClipExtractor();
  return clipExtractor(samples);
}

function createClipExtractor(): (samples: Float32Array) => Int16Array {
  const workspace = new Workspace();
  let features = new Int16Array(0);
  let filled = 0;
  let frame: Int16Array | undefined;
  const stream = new FeatureStream(workspace, (planes) => {
    frame ??= workspace.shorts(planes, BANDS * PLANES);
    features.set(frame, filled);
    filled += frame.length;
  });
  return (samples) => {
    features = new Int16Array(Math.ceil(samples.length / HOP) * BANDS * PLANES);
    filled = 0;
    stream.push(samples);
    stream.flush();
    return features;
  };
}
