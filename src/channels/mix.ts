import { Resampler } from '../audio/resampler.ts';
import type { FrameLayout } from '../timeline/analysis.ts';
import type { Detector, LoadedMethod } from '../timeline/detector.ts';
import { FrameQueue, type Frames, sliceFrames } from '../timeline/frames.ts';
import { DOUBLING_MEMORY, Doubling } from './doubling.ts';
import { Downmixer, POLARITY_SECONDS, TICKS_A_SECOND, type TickListener } from './downmix.ts';

/** Like a `Detector`, for audio with any number of channels. */
export interface Scorer {
  readonly layout: FrameLayout;
  readonly lookAhead: number;
  readonly memory?: number;
  push(channels: readonly Float32Array[]): Frames;
  flush(): Frames;
}

/** Hears the channels together, with one detector. */
export class MixScorer implements Scorer {
  readonly layout: FrameLayout;
  readonly lookAhead: number;
  readonly memory: number | undefined;
  readonly #downmixer: Downmixer | undefined;
  readonly #resampler: Resampler;
  readonly #detector: Detector;
  readonly #doubling: Doubling | undefined;
  readonly #frames = new FrameQueue();

  constructor(method: LoadedMethod, sampleRate: number, channelCount: number, onTick?: TickListener) {
    const detector = method.createMixDetector();
    const { step, threshold, presets, speakers, lookAhead, memory, recognisesSpeech } = detector;
    this.#detector = detector;
    this.#downmixer = channelCount > 1 ? new Downmixer(sampleRate, channelCount, onTick) : undefined;
    this.#resampler = new Resampler(sampleRate, detector.sampleRate);
    // The other methods flag too much for a search wherever they do.
    this.#doubling = recognisesSpeech ? new Doubling(method) : undefined;
    this.layout = { step, threshold, presets, talkers: speakers && { kind: 'voices', names: speakers } };
    this.lookAhead = lookAhead + this.#resampler.lookAhead + (this.#downmixer ? 1 / TICKS_A_SECOND : 0);
    const stages = (this.#downmixer ? POLARITY_SECONDS : 0) + (this.#doubling ? DOUBLING_MEMORY : 0);
    this.memory = memory && memory + this.#resampler.lookAhead + stages;
  }

  push(channels: readonly Float32Array[]): Frames {
    this.hear(channels);
    return this.#takeAll();
  }

  flush(): Frames {
    this.finish();
    return this.#takeAll();
  }

  // For a caller that wants only some of the frames.

  hear(channels: readonly Float32Array[]): void {
    this.#detect(this.#resampler.push(this.#downmixer?.push(channels) ?? channels[0]));
  }

  finish(): void {
    if (this.#downmixer) this.#detect(this.#resampler.push(this.#downmixer.flush()));
    this.#detect(this.#resampler.flush());
    this.#frames.push(this.#detector.flush());
  }

  /** The first frame that is not known yet. */
  get end(): number {
    return this.#frames.end;
  }

  /** The detector's own scores, which take a voice and its copy for overlap. */
  rawFrames(from: number, to: number): Frames {
    const { frames, first } = this.#frames;
    return sliceFrames(frames, from - first, to - first);
  }

  /** Each frame may be asked for once, in order. */
  frames(from: number, to: number): Frames {
    const frames = this.rawFrames(from, to);
    this.#doubling?.revise(frames.overlap, from);
    return frames;
  }

  /** Promises that `frames` will be asked for none before `frame`, and `rawFrames` for none before `rawFrame`. */
  forgetBefore(frame: number, rawFrame = frame): void {
    this.#doubling?.forgetBefore(frame);
    this.#frames.dropBefore(rawFrame);
  }

  #detect(samples: Float32Array): void {
    this.#doubling?.push(samples);
    this.#frames.push(this.#detector.push(samples));
  }

  #takeAll(): Frames {
    const frames = this.frames(this.#frames.first, this.end);
    this.forgetBefore(this.end);
    return frames;
  }
}
