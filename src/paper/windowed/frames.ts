// The frames that the paper's methods share.
import { splitRows } from '../../dsp/arrays.ts';
import { BINS, FFT_SIZE, Spectrogram } from '../../dsp/spectrogram.ts';
import { Pyknogram } from '../pyknogram/pyknogram.ts';

/** Voices have their harmonics and first formants below 4 kHz, and telephone calls then score like other audio. */
export const SAMPLE_RATE = Pyknogram.sampleRate;
export const STEP = Pyknogram.step;
export const HOP_LENGTH = Math.round(SAMPLE_RATE * STEP);

/** The bin of `powerSpectra` that is nearest to a frequency in Hz. */
export const binAt = (frequency: number): number => Math.round((frequency / SAMPLE_RATE) * FFT_SIZE);

/** A stage that turns samples into a row of numbers per frame, the same rows for any chunking. */
export interface FrameRows<Row = ArrayLike<number>> {
  /** Seconds past a frame's end that are needed before its row comes out. */
  readonly lookAhead: number;
  push(samples: Float32Array): Row[];
  flush(): Row[];
}

/** `measure` sees the rows in order. */
export function mapRows<From, To>(source: FrameRows<From>, measure: (row: From) => To): FrameRows<To> {
  return {
    lookAhead: source.lookAhead,
    push: (samples) => source.push(samples).map(measure),
    flush: () => source.flush().map(measure),
  };
}

/** The power spectrum under a Hann window of `seconds`. */
export function powerSpectra(seconds: number): FrameRows<Float32Array> {
  const spectrogram = new Spectrogram({ windowLength: Math.round(seconds * SAMPLE_RATE), hop: HOP_LENGTH });
  return {
    lookAhead: spectrogram.lookAheadSamples / SAMPLE_RATE,
    push: (samples) => splitRows(spectrogram.push(samples), BINS),
    flush: () => splitRows(spectrogram.flush(), BINS),
  };
}
