import { Resampler } from '../audio/resampler.ts';
import { PREFERRED_RATE } from '../defaults.ts';
import { mean } from '../dsp/arrays.ts';
import { logit, sigmoid } from '../dsp/scales.ts';
import { type Frames, joinFrames, SPEAKING } from '../timeline/frames.ts';
import { STEP } from './band-levels.ts';
import { CLUTTER_BLOCKS, CUES, Cue, type Cues, NO_SCORE } from './cues.ts';
import { highestTwo } from './downmix.ts';
import { FUTURE, Gate, Output, PAST, poolCues, WIDTHS } from './gate.ts';
import weights from './gate-weights.json' with { type: 'json' };
import { BLOCK, MAX_LAG, REMEMBERED_BLOCKS } from './history.ts';
import type { Stage } from './on-demand.ts';

/** Frames, 10 s. Once the others have been quiet for so long, a channel is left to its detector, as if it were mono. */
const ALONE = 500;
/** The most `Cue.leak` in such a channel: about 1 dB above its noise. */
const INAUDIBLE = 0.07;

/** The downmix cannot hear a much quieter talker, so a sure gate needs none: this power lets 0.62 pass alone. */
const SURENESS = 1.4;
/** In logits. The gate is too shy on clean lines and too bold on real headsets, and `Cue.clutter` tells them apart. */
const [TRUST, DISTRUST] = [0.6, 1.2];
/** In logits. The gate seldom meets two people on one channel, and so is too slow to believe it. */
const SHARED_TRUST = 0.7;
/** Somebody has no microphone if the downmix heard speech that is no channel's own in this share of so many blocks: 20 s. */
const OUTSIDERS = { share: 0.04, blocks: 100 };
/** The power of the downmix's score where it then stands alone, so that it must reach 0.43. */
const ROOM_DOUBT = 1.4;
const OUTPUTS = WIDTHS[WIDTHS.length - 1];

/** In seconds. The spectrogram and the resampler take the last 75 ms. */
export const SEPARATE_LOOK_AHEAD = (MAX_LAG + BLOCK + FUTURE) * STEP + 0.075;
export const SEPARATE_MEMORY =
  ((REMEMBERED_BLOCKS + CLUTTER_BLOCKS + OUTSIDERS.blocks) * BLOCK + 2 * MAX_LAG + 2 * PAST + ALONE) * STEP;

/** Hears one talker per channel. Overlap is two of them at once, or two voices within one channel. */
export class SeparateStage implements Stage {
  readonly #cues: Cues;
  readonly #resamplers: Resampler[];
  readonly #gate = new Gate(weights, BLOCK);
  /** For each channel, the frames since its talker last spoke. */
  readonly #quietFor: number[];
  /** For each of the latest blocks, the share of it with speech that is no channel's own. */
  readonly #unowned: number[] = new Array(OUTSIDERS.blocks).fill(0);

  constructor(cues: Cues, sampleRate: number) {
    this.#cues = cues;
    this.#resamplers = cues.queues.map(() => new Resampler(sampleRate, PREFERRED_RATE));
    this.#quietFor = cues.queues.map(() => Infinity);
    for (const queue of cues.queues) queue.push(new Float32Array(PAST * CUES));
  }

  push(channels: readonly Float32Array[]): Frames {
    this.#cues.push(channels.map((samples, channel) => this.#resamplers[channel].push(samples)));
    return this.#drain(BLOCK);
  }

  flush(): Frames {
    this.#cues.push(this.#resamplers.map((resampler) => resampler.flush()));
    this.#cues.flush();
    for (const queue of this.#cues.queues) queue.push(new Float32Array(FUTURE * CUES));
    return this.#drain(1);
  }

  #drain(least: number): Frames {
    const parts = [this.#combine(0)];
    const ready = () => this.#cues.queues[0].length / CUES - PAST - FUTURE;
    while (ready() >= least) parts.push(this.#combine(Math.min(BLOCK, ready())));
    return joinFrames(parts);
  }

  #combine(count: number): Frames {
    const { queues } = this.#cues;
    const [overlap, speech] = [new Float32Array(count), new Float32Array(count)];
    const activity = queues.map(() => new Float32Array(count));
    if (count === 0) return { overlap, speech, activity };
    const quietFor = this.#quietFor.slice();
    const cues = queues.map(({ values }) => values.subarray(PAST * CUES));
    for (const [channel, queue] of queues.entries()) {
      poolCues(queue.values, count, this.#gate.values[0]);
      queue.take(count * CUES);
      const logits = this.#gate.run();
      const isScored = cues[channel][Cue.speech] !== NO_SCORE;
      const isAlone = isScored && quietFor.every((frames, other) => other === channel || frames > ALONE);
      for (let frame = 0, at = 0, row = 0; frame < count; frame++, at += CUES, row += OUTPUTS) {
        const speaks = sigmoid(logits[row + Output.speaks]);
        this.#quietFor[channel] = speaks >= SPEAKING ? 0 : this.#quietFor[channel] + 1;
        const isMono = isAlone && cues[channel][at + Cue.leak] < INAUDIBLE;
        const both = isMono ? cues[channel][at + Cue.overlap] ** 2 : sigmoid(logits[row + Output.both] + SHARED_TRUST);
        activity[channel][frame] = isMono ? Math.max(speaks, cues[channel][at + Cue.speech]) : speaks;
        if (isScored) overlap[frame] = Math.max(overlap[frame], both);
      }
    }
    const inOneRoom = this.#cues.inOneRoom.take(count);
    // Only the downmix hears people who have no microphone. On a line, what it hears besides is echo.
    const hasOutsiders = mean(this.#unowned) >= OUTSIDERS.share;
    let unowned = 0;
    for (let frame = 0, at = 0; frame < count; frame++, at += CUES) {
      const [first, second] = highestTwo(activity.length, (channel) => activity[channel][frame]);
      const score = overlapOf(activity[second][frame], cues[second], at);
      const [mixSpeech, mixOverlap] = [cues[0][at + Cue.mixSpeech], cues[0][at + Cue.mixOverlap] ** 2];
      if (inOneRoom[frame] && mixSpeech >= SPEAKING && activity[first][frame] < SPEAKING) unowned++;
      overlap[frame] = Math.max(overlap[frame], score, hasOutsiders ? mixOverlap ** ROOM_DOUBT : 0);
      // Whoever is part of an overlap at the default threshold counts as speaking, and so is named.
      for (const channel of [first, second])
        activity[channel][frame] = Math.max(activity[channel][frame], Math.sqrt(score));
      speech[frame] = Math.max(activity[first][frame], hasOutsiders ? mixSpeech : 0);
    }
    this.#unowned.shift();
    this.#unowned.push(unowned / BLOCK);
    return { overlap, speech, activity };
  }
}

/**
 * The overlap score, from the activity of the second talker and that channel's cues.
 * The downmix is not fooled by a breath, so it can lower the score. It does not raise it, since an echo fools it.
 */
function overlapOf(activity: number, cues: Float32Array, at: number): number {
  const rootOfMixScore = cues[at + Cue.mixOverlap];
  if (rootOfMixScore === NO_SCORE) return activity;
  // Between channels 30 dB apart, the downmix hears no overlap, so all of it looks like clutter.
  const clutter = Math.abs(cues[at + Cue.peakLead]) < 1 ? cues[at + Cue.clutter] : 0;
  const sure = sigmoid(logit(activity) + TRUST - DISTRUST * clutter);
  return sure * Math.max(rootOfMixScore, sure ** SURENESS);
}
