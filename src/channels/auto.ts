import type { FrameLayout } from '../timeline/analysis.ts';
import type { LoadedMethod } from '../timeline/detector.ts';
import { type Frames, framesIn, joinFrames, SPEAKING } from '../timeline/frames.ts';
import { STEP } from './band-levels.ts';
import { Cues } from './cues.ts';
import { POLARITY_SECONDS, type TickListener } from './downmix.ts';
import { MixScorer, type Scorer } from './mix.ts';
import { OnDemand } from './on-demand.ts';
import { SEPARATE_LOOK_AHEAD, SEPARATE_MEMORY, SeparateStage } from './separate.ts';
import { ChannelJudge, JUDGED_SECONDS } from './talkers.ts';

/** Each decision holds from this many seconds before it was made, so that it covers the first word that prompted it. */
const HINDSIGHT = 1.6;

/**
 * Hears each second as a mix or as separate channels, whichever the audio around it is. A mix costs one detector, and
 * its frames have no channel activity.
 */
export class ChannelScorer implements Scorer {
  readonly layout: FrameLayout;
  readonly lookAhead = SEPARATE_LOOK_AHEAD;
  readonly memory: number;
  readonly #sampleRate: number;
  readonly #channelCount: number;
  readonly #judge: ChannelJudge | undefined;
  readonly #mix: MixScorer | undefined;
  readonly #separate: OnDemand;
  readonly #leadIn: number;
  /** Up to which frame each decision holds. */
  readonly #decisions: { to: number; isSeparate: boolean }[] = [];
  #samples = 0;
  #emitted = 0;

  constructor(method: LoadedMethod, sampleRate: number, names: readonly string[], isAlwaysSeparate: boolean) {
    const { recognisesSpeech, memory = 0 } = method.traits;
    const onTick: TickListener = (covariance, seconds) => {
      this.#judge?.add(covariance);
      if (Number.isInteger(seconds)) this.#decide(framesIn(seconds + 1 - HINDSIGHT, STEP));
    };
    // The scores of a method that takes any sound for speech would tell the gate nothing.
    const mix = recognisesSpeech ? new MixScorer(method, sampleRate, names.length, onTick) : undefined;
    const talkers = { kind: isAlwaysSeparate ? 'channels' : 'possible channels', names } as const;
    this.layout = { step: STEP, threshold: SPEAKING, ...mix?.layout, talkers };
    // How long the separate stage has been running depends on the decisions before it.
    this.memory = SEPARATE_MEMORY + (isAlwaysSeparate ? 0 : JUDGED_SECONDS + POLARITY_SECONDS);
    this.#sampleRate = sampleRate;
    this.#channelCount = names.length;
    this.#mix = mix;
    this.#leadIn = memory;
    if (isAlwaysSeparate) this.#decisions.push({ to: Infinity, isSeparate: true });
    else this.#judge = new ChannelJudge();
    const create = (first: number) => {
      const mixFrames = mix && ((from: number, to: number) => mix.rawFrames(first + from, first + to));
      return new SeparateStage(new Cues(method, names.length, mixFrames), sampleRate);
    };
    this.#separate = new OnDemand({ sampleRate, step: STEP, leadIn: memory, create });
  }

  push(channels: readonly Float32Array[]): Frames {
    this.#mix?.hear(channels);
    this.#separate.push(channels);
    this.#samples += channels[0].length;
    return this.#emit(Math.floor((this.#samples / this.#sampleRate - this.lookAhead) / STEP + 1e-6));
  }

  flush(): Frames {
    this.#mix?.finish();
    this.#separate.end();
    this.#decide(Infinity);
    return this.#emit(framesIn(this.#samples / this.#sampleRate, STEP));
  }

  #decide(to: number): void {
    if (!this.#judge) return;
    const isSeparate = this.#judge.isSeparate();
    if (this.#decisions.at(-1)?.isSeparate === isSeparate) this.#decisions.pop();
    this.#decisions.push({ to, isSeparate });
  }

  /** Separate channels are known up to frame `separateEnd`. A mix is known sooner, and does not wait for that. */
  #emit(separateEnd: number): Frames {
    const none = new Float32Array(0);
    const parts: Frames[] = [{ overlap: none, speech: none, activity: new Array(this.#channelCount).fill(none) }];
    while (this.#decisions.length > 0) {
      const [{ to, isSeparate }] = this.#decisions;
      const mix = isSeparate ? undefined : this.#mix;
      const end = Math.min(to, mix?.end ?? separateEnd);
      if (end > this.#emitted) {
        parts.push((mix ?? this.#separate).frames(this.#emitted, end));
        this.#emitted = end;
      }
      if (end < to) break;
      this.#decisions.shift();
    }
    this.#separate.forgetBefore(this.#emitted);
    // The separate stage may have to catch up from a lead-in ago, rounded down to a second.
    this.#mix?.forgetBefore(this.#emitted, this.#emitted - framesIn(this.#leadIn + 2, STEP));
    return joinFrames(parts);
  }
}
