import { Resampler } from '../audio/resampler.ts';
import type { FrameLayout } from '../timeline/analysis.ts';
import type { LoadedMethod } from '../timeline/detector.ts';
import type { Frames } from '../timeline/frames.ts';
import { framesIn } from '../timeline/frames.ts';
import { Combiner, SPEECH_REACH_SECONDS } from './combiner.ts';
import { layoutOf, monoScorer } from './mix.ts';
import { OnDemand } from './on-demand.ts';
import { ALONE_SECONDS, OWN_SOUND_LOOK_AHEAD, OWN_SOUND_MEMORY, OwnSound } from './own-sound.ts';
import type { Scorer } from './scorer.ts';

/** More than any resampler reaches, in seconds. */
const RESAMPLER_REACH = 0.01;

export const separateTiming = ({ traits }: LoadedMethod) => ({
  lookAhead: Math.max(traits.lookAhead, OWN_SOUND_LOOK_AHEAD) + SPEECH_REACH_SECONDS + RESAMPLER_REACH,
  memory: Math.max(traits.memory ?? Infinity, OWN_SOUND_MEMORY) + ALONE_SECONDS + RESAMPLER_REACH,
});

/**
 * Hears one talker a channel. A talker speaks where the channel's detector finds speech and the sound is the channel's
 * own.
 */
export class SeparateScorer implements Scorer {
  readonly layout: FrameLayout;
  readonly lookAhead: number;
  readonly memory: number;
  readonly #sampleRate: number;
  readonly #combiner: Combiner;
  readonly #resamplers: Resampler[];
  readonly #detectors: OnDemand[];
  readonly #mayRest: boolean;
  readonly #ownSound: OwnSound;
  #samples = 0;
  #emitted = 0;

  constructor(method: LoadedMethod, sampleRate: number, names: readonly string[]) {
    const { traits } = method;
    this.layout = { ...layoutOf(traits), talkers: { kind: 'channels', names } };
    ({ lookAhead: this.lookAhead, memory: this.memory } = separateTiming(method));
    this.#sampleRate = sampleRate;
    // Only the network is accurate enough to be believed about a second voice within a channel.
    this.#combiner = new Combiner(names.length, traits.step, { hearsWithin: traits.recognisesSpeech === true });
    this.#mayRest = traits.memory !== undefined;
    this.#resamplers = names.map(() => new Resampler(sampleRate, traits.sampleRate));
    const create = () => monoScorer(method.createDetector());
    this.#detectors = names.map(() => new OnDemand({ ...traits, leadIn: traits.memory ?? 0, create }));
    this.#ownSound = new OwnSound(names.length, traits);
  }

  push(channels: readonly Float32Array[]): Frames {
    this.#feed(channels.map((samples, channel) => this.#resamplers[channel].push(samples)));
    this.#samples += channels[0].length;
    return this.#emitUpTo(Math.floor((this.#samples / this.#sampleRate - this.lookAhead) / this.layout.step + 1e-6));
  }

  flush(): Frames {
    this.#feed(this.#resamplers.map((resampler) => resampler.flush()));
    this.#ownSound.end();
    for (const detector of this.#detectors) detector.end();
    const total = framesIn(this.#samples / this.#sampleRate, this.layout.step);
    return this.#emitUpTo(total, total);
  }

  #feed(channels: readonly Float32Array[]): void {
    this.#ownSound.push(channels);
    for (const [channel, detector] of this.#detectors.entries()) detector.push([channels[channel]]);
  }

  /** `total` is the number of frames in the recording, once that is known. */
  #emitUpTo(end: number, total = Infinity): Frames {
    if (end <= this.#emitted) return this.#combiner.combine([], 0, 0);
    const reach = framesIn(SPEECH_REACH_SECONDS, this.layout.step);
    const [from, to] = [Math.max(0, this.#emitted - reach), Math.min(total, end + reach)];
    const channels = this.#ownSound.frames(from, to).map((own, channel) => {
      const detector = this.#detectors[channel];
      detector.forgetBefore(from);
      const rests = this.#mayRest && !own.includes(1);
      return { own, ...(rests ? { overlap: own, speech: own } : detector.frames(from, to)) };
    });
    const frames = this.#combiner.combine(channels, this.#emitted - from, end - from);
    this.#emitted = end;
    return frames;
  }
}
