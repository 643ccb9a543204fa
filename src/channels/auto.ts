import type { FrameLayout } from '../timeline/analysis.ts';
import type { Detector, LoadedMethod } from '../timeline/detector.ts';
import type { Frames } from '../timeline/frames.ts';
import { FrameQueue, framesIn, joinFrames, sliceFrames } from '../timeline/frames.ts';
import { Downmixer, TICKS_A_SECOND } from './downmix.ts';
import { ChannelJudge, JUDGED_SECONDS } from './judge.ts';
import { layoutOf } from './mix.ts';
import { OnDemand } from './on-demand.ts';
import { atSampleRate } from './resampling-detector.ts';
import type { Scorer } from './scorer.ts';
import { SeparateScorer, separateTiming } from './separate.ts';

const TICKS_A_VERDICT = 10;
const VERDICT_SECONDS = TICKS_A_VERDICT / TICKS_A_SECOND;
/** A verdict governs audio this many verdicts before it, so that a talker's first word is already heard apart. */
const VERDICTS_AHEAD = 2;

/**
 * Hears each stretch as a mix or as separate channels, whichever the audio around it is, and pays only for that one.
 * Frames of a mix have no channel activity.
 */
export class AutoScorer implements Scorer {
  readonly layout: FrameLayout;
  readonly lookAhead: number;
  readonly memory: number;
  readonly #sampleRate: number;
  readonly #channelCount: number;
  readonly #downmixer: Downmixer;
  readonly #judge: ChannelJudge;
  readonly #mix: Detector;
  readonly #mixFrames = new FrameQueue();
  readonly #separate: OnDemand;
  /** From which frame each change of verdict holds. The first entry is in force. */
  readonly #verdicts = [{ from: 0, isSeparate: false }];
  #ticks = 0;
  #samples = 0;
  #emitted = 0;

  constructor(method: LoadedMethod, sampleRate: number, names: readonly string[]) {
    const { step, memory: leadIn = Infinity } = method.traits;
    const separate = separateTiming(method);
    this.layout = { ...layoutOf(method.traits), talkers: { kind: 'possible channels', names } };
    this.lookAhead = Math.max(separate.lookAhead, (VERDICTS_AHEAD + 1) * VERDICT_SECONDS) + 1 / TICKS_A_SECOND;
    // How long the separate scorer has been running depends on the verdicts before it.
    this.memory = separate.memory + JUDGED_SECONDS + 2;
    this.#sampleRate = sampleRate;
    this.#channelCount = names.length;
    this.#judge = new ChannelJudge(names.length);
    this.#downmixer = new Downmixer(sampleRate, names.length, (covariance) => {
      this.#judge.add(covariance);
      if (++this.#ticks % TICKS_A_VERDICT === 0) this.#passVerdict();
    });
    const lane = (create: () => Scorer) => new OnDemand({ sampleRate, step, leadIn: leadIn + 0.1, create });
    this.#mix = atSampleRate(method.createMixDetector(), sampleRate);
    this.#separate = lane(() => new SeparateScorer(method, sampleRate, names));
  }

  push(channels: readonly Float32Array[]): Frames {
    this.#mixFrames.push(this.#mix.push(this.#downmixer.push(channels)));
    this.#separate.push(channels);
    this.#samples += channels[0].length;
    return this.#emitUpTo(Math.floor((this.#samples / this.#sampleRate - this.lookAhead) / this.layout.step));
  }

  flush(): Frames {
    this.#mixFrames.push(this.#mix.push(this.#downmixer.flush()));
    this.#mixFrames.push(this.#mix.flush());
    this.#separate.end();
    if (this.#ticks % TICKS_A_VERDICT > 0) this.#passVerdict();
    return this.#emitUpTo(framesIn(this.#samples / this.#sampleRate, this.layout.step));
  }

  #passVerdict(): void {
    const isSeparate = this.#judge.isSeparate();
    const seconds = (Math.ceil(this.#ticks / TICKS_A_VERDICT) - 1 - VERDICTS_AHEAD) * VERDICT_SECONDS;
    if (isSeparate !== this.#verdicts.at(-1)?.isSeparate) {
      this.#verdicts.push({ from: framesIn(seconds, this.layout.step), isSeparate });
    }
  }

  #emitUpTo(end: number): Frames {
    const parts = [this.#asMix({ overlap: new Float32Array(0), speech: new Float32Array(0) })];
    const verdicts = this.#verdicts;
    while (this.#emitted < end) {
      while (verdicts.length > 1 && verdicts[1].from <= this.#emitted) verdicts.shift();
      const [from, to] = [this.#emitted, Math.min(end, verdicts[1]?.from ?? end)];
      const mix = sliceFrames(this.#mixFrames.frames, 0, to - from);
      this.#mixFrames.dropBefore(to);
      parts.push(verdicts[0].isSeparate ? this.#separate.frames(from, to) : this.#asMix(mix));
      this.#emitted = to;
    }
    this.#separate.forgetBefore(this.#emitted);
    return joinFrames(parts);
  }

  #asMix(frames: Frames): Frames {
    return { ...frames, activity: new Array(this.#channelCount).fill(new Float32Array(frames.speech.length)) };
  }
}
