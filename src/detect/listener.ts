// The one stream loop, for files and for live audio.
import { type ChannelOptions, createScorer } from '../channels/choose.ts';
import type { Scorer } from '../channels/mix.ts';
import { FloatQueue } from '../dsp/float-queue.ts';
import { UsageError } from '../errors.ts';
import { BLOCK_SECONDS } from '../network/embeddings.ts';
import { EMBEDDING_SIZE } from '../network/shape.ts';
import { type LiveUpdate, SegmentFollower, type Witness } from '../timeline/follower.ts';
import { FrameQueue, type Frames, framesIn } from '../timeline/frames.ts';
import type { SegmentRules } from '../timeline/segmenter.ts';
import { type SegmentOptions, segmentRules } from '../timeline/segments.ts';
import { roundTime } from '../timeline/spans.ts';
import type { DetectionMethod } from './methods.ts';

export interface Duties {
  /** Whether all frames and embeddings are kept, for a result. */
  readonly keeps: boolean;
  /** Whether segments are given out as they close. */
  readonly follows: boolean;
}

/** Takes blocks of audio, and keeps or follows their frames. */
export class Listener {
  readonly scorer: Scorer;
  readonly rules: SegmentRules;
  readonly kept = new FrameQueue();
  readonly embeddings: FloatQueue;
  readonly #sampleRate: number;
  readonly #keeps: boolean;
  readonly #follower: SegmentFollower | undefined;
  /** Samples heard. */
  position = 0;
  /** Numbers that have left the front of `embeddings`. */
  #dropped = 0;

  private constructor(
    method: DetectionMethod,
    scorer: Scorer,
    embeddings: FloatQueue,
    sampleRate: number,
    options: SegmentOptions & Duties,
  ) {
    const { layout } = scorer;
    this.scorer = scorer;
    this.rules = segmentRules(layout, options);
    this.embeddings = embeddings;
    this.#sampleRate = sampleRate;
    this.#keeps = options.keeps;
    if (!options.follows) return;
    const identify = method.speakers?.follow(layout);
    if (method.speakers && !identify && !options.keeps) {
      throw new UsageError(
        'speakers are told apart only once the whole recording is heard; for live audio, give voices',
      );
    }
    const witness: Witness | undefined =
      identify &&
      ((frames, first) => identify(frames, first * layout.step, embeddings.values.subarray(this.#offsetOf(first))));
    this.#follower = new SegmentFollower(layout, this.rules, witness);
  }

  static async create(
    method: DetectionMethod,
    layout: { sampleRate: number; channelCount: number },
    options: ChannelOptions & SegmentOptions & Duties,
  ): Promise<Listener> {
    const { speakers } = method;
    const embeddings = new FloatQueue();
    const tapped = speakers && {
      ...method,
      createMixDetector: () => speakers.createDetector((block) => embeddings.push(block)),
    };
    const scorer = await createScorer(tapped ?? method, layout, options);
    return new Listener(method, scorer, embeddings, layout.sampleRate, options);
  }

  get seconds(): number {
    return this.position / this.#sampleRate;
  }

  /** Seconds of audio past a segment's end after which it has been given out. */
  get delay(): number {
    return roundTime(this.scorer.lookAhead + this.rules.minGap + this.scorer.layout.step);
  }

  push(channels: readonly Float32Array[]): LiveUpdate | undefined {
    this.position += channels[0].length;
    const frames = this.#keep(this.scorer.push(channels));
    const update = this.#follower?.push(frames);
    if (this.#follower && !this.#keeps)
      this.#dropped += this.embeddings.take(this.#offsetOf(this.#follower.first)).length;
    return update;
  }

  flush(): LiveUpdate | undefined {
    const frames = this.#keep(this.scorer.flush());
    return this.#follower?.flush(frames, this.seconds);
  }

  #keep(frames: Frames): Frames {
    if (this.#keeps) this.kept.push(frames);
    return frames;
  }

  #offsetOf(frame: number): number {
    return framesIn(frame * this.scorer.layout.step, BLOCK_SECONDS) * EMBEDDING_SIZE - this.#dropped;
  }
}
