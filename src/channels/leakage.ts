import { Workspace } from '../kernels/workspace.ts';
import { framesIn } from '../timeline/frames.ts';
import { BANDS } from './band-levels.ts';
import { ChannelMemory, ROW_BYTES } from './channel-memory.ts';
import { BLEED_LAGS, LeakPath } from './leak-path.ts';

/** Leaks and noise are measured in blocks of this length, and remembered for `LEARNING_SECONDS`. */
export const BLOCK_SECONDS = 0.5;
export const LEARNING_SECONDS = 30;
/** The longest delay of an echo. */
export const ECHO_SECONDS = 0.8;
/** Work grows with the square of the channels. So many are microphones in a room, which have bleed but no echo. */
const MAX_CHANNELS_WITH_ECHO = 8;
/** In dB: how far a sound must rise above the expected leak, and above the noise, to be the channel's own. */
const LEAK_MARGIN = 8;
const NOISE_MARGIN = 13;
/** Bands that must rise so. */
const MIN_BANDS = 3;
/** In dB below a channel's peak: where words end, and what every word reaches but a breath does not. */
const FAINT_RANGE = 42;
const CLEAR_RANGE = 28;
/** In dB below a channel's loudest vowel: what the strongest band of every word reaches, but not that of a breath. */
const VOWEL_RANGE = 26;
/** In dB below the loudest channel's peak: what every talker reaches. */
const CHANNEL_RANGE = 45;
/** In dB. Sound that went to another channel and came back would be at least this much weaker. */
const ROUND_TRIP_LOSS = 18;

/** How much sound of its own a channel holds in a frame. */
export const Sound = { None: 0, Faint: 1, Clear: 2 } as const;

/** Finds the frames in which a channel holds more than noise and what leaks in from the others. */
export class Leakage {
  readonly #workspace = new Workspace();
  readonly #channels: ChannelMemory[];
  /** [target][source] */
  readonly #paths: (LeakPath | undefined)[][];
  readonly #expected: number;
  readonly #memory: Float32Array;

  constructor(channelCount: number, step: number) {
    const workspace = this.#workspace;
    const shape = {
      blockFrames: framesIn(BLOCK_SECONDS, step),
      lags: 1 + (channelCount <= MAX_CHANNELS_WITH_ECHO ? framesIn(ECHO_SECONDS, step) : BLEED_LAGS),
      capacity: LEARNING_SECONDS / BLOCK_SECONDS,
    };
    this.#channels = Array.from({ length: channelCount }, () => new ChannelMemory(workspace, shape));
    this.#paths = this.#channels.map((target) =>
      this.#channels.map((source) => (source === target ? undefined : new LeakPath(workspace, shape, target, source))),
    );
    this.#expected = workspace.reserve(shape.blockFrames * ROW_BYTES);
    this.#memory = workspace.floats(0, this.#expected / 4 + shape.blockFrames * BANDS);
  }

  /** The channel with the highest recent peak. */
  get loudest(): number {
    const peaks = this.#channels.map(({ peak }) => peak);
    return peaks.indexOf(Math.max(...peaks));
  }

  /** Takes a block of each channel's band levels, and gives the `Sound` of each frame. */
  judge(blocks: readonly Float32Array[]): Uint8Array[] {
    for (const [index, channel] of this.#channels.entries()) channel.add(blocks[index]);
    for (const paths of this.#paths) for (const path of paths) path?.learn(this.#memory);
    const audible = this.#channels[this.loudest].peak - CHANNEL_RANGE;
    return this.#channels.map(({ peak, vowelPeak }, target) =>
      ownFrames(blocks[target], this.#expectedIn(target), {
        faint: peak - FAINT_RANGE,
        clear: Math.max(peak - CLEAR_RANGE, audible),
        vowel: vowelPeak - VOWEL_RANGE,
      }),
    );
  }

  /** The levels that noise and leaks can account for, [frame][BANDS]. */
  #expectedIn(target: number): Float32Array {
    const channel = this.#channels[target];
    const expected = this.#workspace.floats(this.#expected, channel.frames * BANDS);
    const floor = channel.noiseFloor();
    for (let at = 0; at < expected.length; at++) expected[at] = floor[at % BANDS] + NOISE_MARGIN;
    this.#paths[target].forEach((path, source) => {
      const [inward, outward] = [path?.directGain ?? 0, this.#paths[source][target]?.directGain ?? 0];
      // While only one talker has been heard, each channel explains the other. The weaker direction is the likelier.
      const isDoubtful = inward > outward || (inward === outward && target < source);
      const excess = isDoubtful ? Math.max(0, inward + outward + ROUND_TRIP_LOSS) : 0;
      path?.predict(this.#expected, LEAK_MARGIN - excess);
    });
    return expected;
  }
}

/** In dB: the mean over the bands for a faint sound and a clear one, and the strongest own band of a clear one. */
interface LeastLevels {
  faint: number;
  clear: number;
  vowel: number;
}

function ownFrames(levels: Float32Array, expected: Float32Array, least: LeastLevels): Uint8Array {
  return new Uint8Array(levels.length / BANDS).map((_, frame) => {
    let bands = 0;
    let level = 0;
    let strongest = -Infinity;
    for (let at = frame * BANDS; at < (frame + 1) * BANDS; at++) {
      if (levels[at] > expected[at]) {
        bands++;
        strongest = Math.max(strongest, levels[at]);
      }
      level += levels[at] / BANDS;
    }
    if (bands < MIN_BANDS || level < least.faint) return Sound.None;
    return level < least.clear || strongest < least.vowel ? Sound.Faint : Sound.Clear;
  });
}
