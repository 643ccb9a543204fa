import { mean } from '../../dsp/arrays.ts';
import { framesIn } from '../../timeline/frames.ts';
import type { Calibration } from '../windowed/calibration.ts';
import type { Feature } from '../windowed/detector.ts';
import { type FrameRows, STEP } from '../windowed/frames.ts';
import { joinBases } from './bases.ts';
import { CnmfDecomposer } from './decomposer.ts';
import type { CnmfMethod, Enrolment } from './enrolment.ts';
import { magnitudeSpectra } from './spectra.ts';

/** Frames are decomposed a second at a time. */
const BLOCK = framesIn(1, STEP);
/** Keeps the inverse finite where all speakers are equally active. */
const LEAST_VARIANCE = 1e-3;

/** A frame's row. Dividing by the mean of ONE averages over the speech alone. */
const [ONE, RATIO, INVERSE_VARIANCE, TOTAL, FIRST_SPEAKER] = [0, 1, 2, 3, 4];
export const COLUMN_OF: Record<CnmfMethod, number> = { 'cnmf-ratio': RATIO, 'cnmf-variance': INVERSE_VARIANCE };

/** Eq. 9: the second highest energy over the highest. */
export function energyRatio(energies: Float64Array): number {
  const sorted = energies.toSorted();
  return sorted[sorted.length - 2] / sorted[sorted.length - 1] || 0;
}

/** Eq. 10: one over the variance of all pairs' absolute differences, with the highest energy scaled to 1. */
export function inverseVariance(energies: Float64Array): number {
  const highest = Math.max(...energies) || 1;
  let sum = 0;
  let squares = 0;
  for (let i = 0; i < energies.length; i++) {
    for (let j = 0; j < i; j++) {
      const difference = Math.abs(energies[i] - energies[j]) / highest;
      sum += difference;
      squares += difference * difference;
    }
  }
  const pairs = (energies.length * (energies.length - 1)) / 2;
  return 1 / Math.max(squares / pairs - (sum / pairs) ** 2, LEAST_VARIANCE);
}

/** All speakers' bases side by side. It keeps nothing between calls, so any number of detectors can share one. */
export class SpeakerEnergies {
  readonly names: readonly string[];
  /** Frames on either side that a frame's activations depend on, but for a trace. */
  readonly margin: number;
  readonly #count: number;
  readonly #decomposer: CnmfDecomposer;

  constructor({ voices, settings }: Pick<Enrolment, 'voices' | 'settings'>) {
    this.names = voices.map(({ name }) => name);
    this.margin = 2 * (settings.span - 1);
    this.#count = settings.count;
    const bases = joinBases(voices.map(({ state }) => state.bases));
    this.#decomposer = new CnmfDecomposer(bases, { sparsity: settings.sparsity });
  }

  /** Eqs. 8–10 for each frame. */
  measure(spectra: readonly Float32Array[]): number[][] {
    return this.#decomposer.decompose(spectra).map((activations) => {
      const energies = new Float64Array(this.names.length);
      for (let k = 0; k < activations.length; k++) energies[Math.floor(k / this.#count)] += activations[k];
      return [1, energyRatio(energies), inverseVariance(energies), mean(energies) * energies.length, ...energies];
    });
  }
}

/** Decomposes block by block, with a margin that hides the joins. */
function measureInBlocks(speakers: SpeakerEnergies): FrameRows {
  const { margin } = speakers;
  const source = magnitudeSpectra();
  let spectra: Float32Array[] = [];
  /** Where in `spectra` the next block begins. */
  let next = 0;
  function advance(fresh: Float32Array[], needed: number): number[][] {
    spectra = spectra.concat(fresh);
    const rows: number[][] = [];
    for (; spectra.length - next >= needed; next += BLOCK) {
      const before = Math.min(next, margin);
      rows.push(...speakers.measure(spectra.slice(next - before, next + BLOCK + margin)).slice(before, before + BLOCK));
    }
    next -= spectra.splice(0, next - margin).length;
    return rows;
  }
  return {
    lookAhead: source.lookAhead + (BLOCK + margin) * STEP,
    push: (samples) => advance(source.push(samples), BLOCK + margin),
    flush: () => advance(source.flush(), 1),
  };
}

/** The two methods take the same measurements, and differ in the one that they read. */
export function cnmfFeature(method: CnmfMethod, speakers: SpeakerEnergies, calibration: Calibration): Feature {
  return {
    measure: () => measureInBlocks(speakers),
    // Silent frames count as 0, which speaks for one talker only if the feature rises in overlap.
    ofWindow: (means) => means[COLUMN_OF[method]] / (calibration.spread > 0 ? 1 : means[ONE]),
    calibration,
    speakers: { names: speakers.names, shareOf: (means, speaker) => means[FIRST_SPEAKER + speaker] / means[TOTAL] },
  };
}
