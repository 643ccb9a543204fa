import type { Frames } from '../timeline/frames.ts';
import { framesIn, SPEAKING } from '../timeline/frames.ts';
import { ECHO_SECONDS } from './leakage.ts';
import { ALONE_SECONDS } from './own-sound.ts';

/** A channel's own sound counts as speech this close to where its detector hears some, so that pauses are bridged. */
export const SPEECH_REACH_SECONDS = 0.2;
/** Where people have a channel each, a second voice within one is rare, so its score is raised to this power. */
const DOUBT = 3;

/** What a channel's detector heard, and whether the sound was the channel's own (0 or 1). */
export interface ChannelFrames extends Frames {
  own: Float32Array;
}

/** Makes one set of frames from the channels'. Overlap is two talkers at once, or two voices within one channel. */
export class Combiner {
  readonly #step: number;
  readonly #hearsWithin: boolean;
  /** For each channel, the frames since its talker last spoke, counted from the furthest frame in reach. */
  readonly #quietFor: number[];

  constructor(channelCount: number, step: number, { hearsWithin }: { hearsWithin: boolean }) {
    this.#step = step;
    this.#hearsWithin = hearsWithin;
    this.#quietFor = new Array(channelCount).fill(Infinity);
  }

  /** The next frames, which are `from` to `to` of `channels`. Those reach `SPEECH_REACH_SECONDS` further both ways. */
  combine(channels: readonly ChannelFrames[], from: number, to: number): Frames {
    const [reach, echo, alone] = [SPEECH_REACH_SECONDS, ECHO_SECONDS, ALONE_SECONDS].map((seconds) =>
      framesIn(seconds, this.#step),
    );
    const quietFor = this.#quietFor;
    const overlap = new Float32Array(to - from);
    const speech = new Float32Array(to - from);
    const activity = quietFor.map(() => new Float32Array(to - from));
    for (let at = from, frame = 0; at < to; at++, frame++) {
      for (let channel = 0; channel < channels.length; channel++) {
        const { own, speech: heard } = channels[channel];
        quietFor[channel] = own[at + reach] * heard[at + reach] >= SPEAKING ? 0 : quietFor[channel] + 1;
      }
      for (let channel = 0; channel < channels.length; channel++) {
        const { own, speech: heard, overlap: within } = channels[channel];
        if (own[at] === 0) continue;
        const othersQuietFor = leastExcept(quietFor, channel);
        const isAlone = othersQuietFor > alone;
        const speaking = isAlone ? heard[at] : highestAround(heard, at, reach);
        // While another talker may be leaking in, a second voice in this channel means nothing.
        const second = this.#hearsWithin && othersQuietFor > reach + echo ? within[at] ** (isAlone ? 1 : DOUBT) : 0;
        // `speech` holds the highest activity so far, so the minimum is the second highest.
        overlap[frame] = Math.max(overlap[frame], second, Math.min(speaking, speech[frame]));
        speech[frame] = Math.max(speech[frame], speaking);
        activity[channel][frame] = speaking;
      }
    }
    return { overlap, speech, activity };
  }
}

function leastExcept(values: readonly number[], skipped: number): number {
  let least = Infinity;
  for (let index = 0; index < values.length; index++) if (index !== skipped) least = Math.min(least, values[index]);
  return least;
}

function highestAround(track: Float32Array, frame: number, reach: number): number {
  let highest = 0;
  const last = Math.min(track.length - 1, frame + reach);
  for (let at = Math.max(0, frame - reach); at <= last; at++) highest = Math.max(highest, track[at]);
  return highest;
}
