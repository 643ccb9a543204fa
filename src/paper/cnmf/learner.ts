import { framesIn } from '../../timeline/frames.ts';
import { STEP } from '../windowed/frames.ts';
import { type LevelledAudio, Leveller } from '../windowed/leveller.ts';
import type { EnrolmentSettings, Voice } from './enrolment.ts';
import { initialCnmfState, OnlineCnmf } from './online.ts';
import { SNIPPET_FRAMES, sampleSnippets } from './snippets.ts';
import { CNMF_BINS, magnitudeSpectra } from './spectra.ts';

/** A longer recording is learned as utterances of this much speech, so that memory does not grow. */
const UTTERANCE_FRAMES = framesIn(10, STEP);

export function newVoice(name: string, { count, span }: EnrolmentSettings): Voice {
  const state = initialCnmfState({ bins: CNMF_BINS, count, span });
  return { name, frames: 0, files: [], state, snippets: { seen: 0, kept: [] } };
}

/** Adds the speech of one recording to a voice. It takes samples like a detector, and levels them in the same way. */
export class VoiceLearner {
  readonly #leveller = new Leveller();
  readonly #spectra = magnitudeSpectra();
  readonly #cnmf: OnlineCnmf;
  /** Flags of the frames that are inside the spectrogram. */
  #speech: boolean[] = [];
  #utterance: Float32Array[] = [];
  #voice: Voice;

  constructor(voice: Voice, settings: EnrolmentSettings) {
    this.#voice = voice;
    this.#cnmf = new OnlineCnmf(voice.state, settings);
  }

  push(samples: Float32Array): void {
    this.#analyse(this.#leveller.push(samples));
  }

  /** The voice with the recording in it. */
  flush(): Voice {
    this.#analyse(this.#leveller.flush());
    this.#collect(this.#spectra.flush());
    if (this.#utterance.length >= SNIPPET_FRAMES) this.#learn();
    return { ...this.#voice, state: this.#cnmf.state };
  }

  #analyse({ samples, speech }: LevelledAudio): void {
    this.#speech = this.#speech.concat(speech);
    this.#collect(this.#spectra.push(samples));
  }

  #collect(spectra: Float32Array[]): void {
    this.#speech.splice(0, spectra.length).forEach((isSpeech, i) => {
      if (isSpeech && this.#utterance.push(spectra[i]) === UTTERANCE_FRAMES) this.#learn();
    });
  }

  #learn(): void {
    const { frames, snippets } = this.#voice;
    this.#cnmf.learn(this.#utterance);
    this.#voice = {
      ...this.#voice,
      frames: frames + this.#utterance.length,
      snippets: sampleSnippets(snippets, this.#utterance),
    };
    this.#utterance = [];
  }
}
