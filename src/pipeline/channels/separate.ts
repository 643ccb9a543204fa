import { Resampler } from '../../audio/resampler.ts';
import type { Frames } from '../../detectors/detector.ts';
import type { FrameLayout } from '../../timeline/analysis.ts';
import { framesIn } from '../../timeline/frames.ts';
import type { LoadedMethod } from '../method.ts';
import { ECHO_SECONDS } from './leakage.ts';
import { layoutOf, monoScorer } from './mix.ts';
import { OnDemand } from './on-demand.ts';
import { OWN_SOUND_LOOK_AHEAD, OWN_SOUND_MEMORY, OwnSound } from './own-sound.ts';
import type { Scorer } from './scorer.ts';

/** A channel's own sound counts as speech this close to where its detector hears some, so that pauses are bridged. */
const SPEECH_REACH_SECONDS = 0.2;
/** Where people have a channel each, a second voice within one is rare, so its score is raised to this power. */
const DOUBT = 3;
/** More than any resampler reaches, in seconds. */
const RESAMPLER_REACH = 0.01;

export const separateTiming = ({ traits }: LoadedMethod) => ({
  lookAhead: Math.max(traits.lookAhead, OWN_SOUND_LOOK_AHEAD) + SPEECH_REACH_SECONDS + RESAMPLER_REACH,
  memory: Math.max(traits.memory ?? Infinity, OWN_SOUND_MEMORY) + ECHO_SECONDS + RESAMPLER_REACH,
});

/**
 * Hears one talker a channel. A talker speaks where the channel's detector finds speech and the sound is the channel's
 * own. Overlap is two talkers at once, or two voices within one channel.
 */
export class SeparateScorer implements Scorer {
  readonly layout: FrameLayout;
  readonly lookAhead: number;
  readonly memory: number;
  readonly #sampleRate: number;
  /** Only the network is accurate enough to be believed about a second voice within a channel. */
  readonly #hearsWithin: boolean;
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
    this.#hearsWithin = method.name === 'neural';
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
    const { step } = this.layout;
    const count = Math.max(0, end - this.#emitted);
    const overlap = new Float32Array(count);
    const speech = new Float32Array(count);
    if (count === 0) return { overlap, speech, activity: this.#detectors.map(() => speech) };

    const [reach, echo] = [framesIn(SPEECH_REACH_SECONDS, step), framesIn(ECHO_SECONDS, step)];
    const [from, to] = [Math.max(0, this.#emitted - echo), Math.min(total, end + reach)];
    const offset = this.#emitted - from;
    const { own, alone } = this.#ownSound.frames(from, to);
    const ringing = own.map((track) => runningMax(track, echo, reach));
    const activity = this.#detectors.map((detector, channel) => {
      const speaking = own[channel].slice(offset, offset + count);
      detector.forgetBefore(from);
      if (this.#mayRest && !speaking.includes(1)) return speaking;
      const heard = detector.frames(from, to);
      const nearSpeech = runningMax(heard.speech, reach, reach);
      for (let frame = 0; frame < count; frame++) {
        const at = offset + frame;
        // While another talker may be leaking in, a second voice in this channel means nothing.
        const isSole = speaking[frame] === 1 && ringing.every((track, other) => other === channel || track[at] === 0);
        const within = this.#hearsWithin && isSole ? heard.overlap[at] ** (alone[at] ? 1 : DOUBT) : 0;
        speaking[frame] *= alone[at] ? heard.speech[at] : nearSpeech[at];
        // `speech` holds the highest activity so far, so this finds the second highest.
        overlap[frame] = Math.max(overlap[frame], within, Math.min(speaking[frame], speech[frame]));
        speech[frame] = Math.max(speech[frame], speaking[frame]);
      }
      return speaking;
    });
    this.#emitted = end;
    return { overlap, speech, activity };
  }
}

/** The highest value from `before` frames back to `after` frames on. */
function runningMax(track: Float32Array, before: number, after: number): Float32Array {
  const highest = new Float32Array(track.length);
  for (let frame = 0; frame < track.length; frame++) {
    const last = Math.min(track.length - 1, frame + after);
    for (let at = Math.max(0, frame - before); at <= last; at++) if (track[at] > highest[frame]) highest[frame] = track[at];
  }
  return highest;
}
