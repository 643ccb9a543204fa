import { BANDS } from './band-levels.ts';
import { ChannelMemory } from './channel-memory.ts';
import { LeakPath } from './leak-path.ts';

/** Leaks and noise are measured in blocks of this length, and remembered for `LEARNING_SECONDS`. */
export const BLOCK_SECONDS = 0.5;
export const LEARNING_SECONDS = 30;
/** The longest delay of an echo. */
export const ECHO_SECONDS = 0.8;
/** In dB: how far a sound must rise above the expected leak, and above the noise, to be the channel's own. */
const LEAK_MARGIN = 8;
const NOISE_MARGIN = 13;
/** Bands that must rise so. */
const MIN_BANDS = 3;
/** In dB below a channel's peak: where words end, and what every word reaches but a breath does not. */
const FAINT_RANGE = 42;
const CLEAR_RANGE = 28;
/** In dB below the loudest channel's peak: what every talker reaches. */
const CHANNEL_RANGE = 45;
/** In dB. Sound that went to another channel and came back would be at least this much weaker. */
const ROUND_TRIP_LOSS = 18;

/** How much sound of its own a channel holds in a frame. */
export const Sound = { None: 0, Faint: 1, Clear: 2 } as const;

/** Finds the frames in which a channel holds more than noise and what leaks in from the others. */
export class Leakage {
  readonly #channels: ChannelMemory[];
  /** [target][source] */
  readonly #paths: LeakPath[][];

  constructor(channelCount: number, step: number) {
    const blocks = LEARNING_SECONDS / BLOCK_SECONDS;
    const lags = Math.round(ECHO_SECONDS / step) + 1;
    this.#channels = Array.from({ length: channelCount }, () => new ChannelMemory(lags, blocks));
    this.#paths = this.#channels.map((target) => this.#channels.map((source) => new LeakPath(target, source)));
  }

  /** The channel with the highest recent peak. */
  get loudest(): number {
    const peaks = this.#channels.map(({ peak }) => peak);
    return peaks.indexOf(Math.max(...peaks));
  }

  /** Takes a block of each channel's band levels, and gives the `Sound` of each frame. */
  judge(blocks: readonly Float32Array[]): Uint8Array[] {
    const channels = this.#channels;
    for (const [index, channel] of channels.entries()) channel.add(blocks[index]);
    const strengths = this.#paths.map((paths, target) =>
      paths.map((path, source) => {
        if (source === target) return 0;
        path.learn();
        return path.directGain;
      }),
    );
    return channels.map((channel, target) => {
      const floor = channel.noiseFloor();
      const expected = blocks[target].map((_, at) => floor[at % BANDS] + NOISE_MARGIN);
      for (const [source, path] of this.#paths[target].entries()) {
        if (source === target) continue;
        // While only one talker has been heard, each channel explains the other. The likelier direction is the weaker.
        const [inward, outward] = [strengths[target][source], strengths[source][target]];
        const isDoubtful = inward > outward || (inward === outward && target < source);
        const excess = isDoubtful ? Math.max(0, inward + outward + ROUND_TRIP_LOSS) : 0;
        path.predict(expected, LEAK_MARGIN - excess);
      }
      return ownFrames(
        blocks[target],
        expected,
        channel.peak - FAINT_RANGE,
        Math.max(channel.peak - CLEAR_RANGE, channels[this.loudest].peak - CHANNEL_RANGE),
      );
    });
  }
}

function ownFrames(levels: Float32Array, expected: Float32Array, faintest: number, clearest: number): Uint8Array {
  return new Uint8Array(levels.length / BANDS).map((_, frame) => {
    let bands = 0;
    let level = 0;
    for (let at = frame * BANDS; at < (frame + 1) * BANDS; at++) {
      if (levels[at] > expected[at]) bands++;
      level += levels[at] / BANDS;
    }
    if (bands < MIN_BANDS || level < faintest) return Sound.None;
    return level < clearest ? Sound.Faint : Sound.Clear;
  });
}
