import { concatenate, splitRows } from '../../dsp/arrays.ts';
import { Random } from '../../random.ts';
import type { Snippets } from './enrolment.ts';
import { CNMF_BINS } from './spectra.ts';

/** 0.2 s: longer than a basis, and too short to hold a phrase. */
export const SNIPPET_FRAMES = 20;
export const SNIPPET_BYTES = SNIPPET_FRAMES * CNMF_BINS;
export const MAX_SNIPPETS = 40;

/** A byte holds a magnitude from 0.001 to 350 in steps of 0.4 dB. */
const SMALLEST_MAGNITUDE = 1e-3;
const STEPS_A_NEPER = 20;

/** Reservoir sampling: every snippet so far is equally likely to be kept, wherever the enrolment was broken off. */
export function sampleSnippets(snippets: Snippets, spectra: readonly Float32Array[]): Snippets {
  let { seen } = snippets;
  const kept = [...snippets.kept];
  for (let end = SNIPPET_FRAMES; end <= spectra.length; end += SNIPPET_FRAMES, seen++) {
    const slot = seen < MAX_SNIPPETS ? seen : new Random(seen).below(seen + 1);
    if (slot < MAX_SNIPPETS) kept[slot] = pack(spectra.slice(end - SNIPPET_FRAMES, end));
  }
  return { seen, kept };
}

function pack(spectra: readonly Float32Array[]): Uint8Array {
  const steps = concatenate(spectra).map((magnitude) => STEPS_A_NEPER * Math.log(magnitude / SMALLEST_MAGNITUDE));
  return new Uint8Array(new Uint8ClampedArray(steps).buffer);
}

export function unpackSnippet(snippet: Uint8Array): Float32Array[] {
  return splitRows(
    Float32Array.from(snippet, (step) => SMALLEST_MAGNITUDE * Math.exp(step / STEPS_A_NEPER)),
    CNMF_BINS,
  );
}
