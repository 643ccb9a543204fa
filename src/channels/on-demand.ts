import { FloatQueue } from '../dsp/float-queue.ts';
import type { Frames } from '../timeline/frames.ts';
import { FrameQueue, framesIn, sliceFrames } from '../timeline/frames.ts';
import type { Scorer } from './mix.ts';

export type Stage = Pick<Scorer, 'push' | 'flush'>;

export interface OnDemandOptions {
  sampleRate: number;
  /** Seconds a frame. */
  step: number;
  /** Seconds of earlier audio that a fresh stage hears before its frames are used. */
  leadIn: number;
  /** Makes a stage that will hear the audio from this frame on. */
  create(frame: number): Stage;
}

/**
 * A stage that works only when its frames are asked for. It keeps the latest audio, and after a long rest starts
 * afresh from that.
 */
export class OnDemand {
  readonly #options: OnDemandOptions;
  #audio: FloatQueue[] = [];
  /** Samples received. */
  #end = 0;
  #ended = false;
  #running: { stage: Stage | undefined; frames: FrameQueue; position: number; usedUpTo: number } | undefined;

  constructor(options: OnDemandOptions) {
    this.#options = options;
  }

  push(channels: readonly Float32Array[]): void {
    if (this.#audio.length === 0) this.#audio = channels.map(() => new FloatQueue());
    for (const [index, samples] of channels.entries()) this.#audio[index].push(samples);
    this.#end += channels[0].length;
  }

  end(): void {
    this.#ended = true;
  }

  /** Frames `from` to `to`. The audio that they depend on must have been pushed. */
  frames(from: number, to: number): Frames {
    this.forgetBefore(from);
    this.#running ??= this.#start(from);
    const running = this.#running;
    const { stage, frames } = running;
    if (stage && running.position < this.#end) {
      frames.push(stage.push(this.#audio.map(({ values }) => values.subarray(running.position - this.#end))));
      running.position = this.#end;
    }
    if (stage && this.#ended) {
      frames.push(stage.flush());
      running.stage = undefined;
    }
    running.usedUpTo = to;
    frames.dropBefore(from);
    return sliceFrames(frames.frames, 0, to - from);
  }

  /** Promises that no earlier frame will be asked for. */
  forgetBefore(frame: number): void {
    const { sampleRate, step } = this.#options;
    const second = this.#startFor(frame);
    if (this.#running && this.#running.usedUpTo < framesIn(second, step)) this.#running = undefined;
    for (const queue of this.#audio) queue.take(queue.length - (this.#end - second * sampleRate));
  }

  /** Stages start on whole seconds, where the grids of samples and frames meet. */
  #startFor(frame: number): number {
    return Math.max(0, Math.floor(frame * this.#options.step - this.#options.leadIn));
  }

  #start(frame: number) {
    const { sampleRate, step, create } = this.#options;
    const second = this.#startFor(frame);
    const frames = new FrameQueue();
    frames.first = framesIn(second, step);
    return { stage: create(frames.first), frames, position: second * sampleRate, usedUpTo: frame };
  }
}
