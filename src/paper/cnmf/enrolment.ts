// What a bases file holds.

import type { Calibration } from '../windowed/calibration.ts';
import type { CnmfSettings } from './bases.ts';
import type { CnmfState } from './online.ts';

export interface EnrolmentSettings extends CnmfSettings {
  /** Bases per speaker. */
  readonly count: number;
  /** Frames of 10 ms that a basis lasts. */
  readonly span: number;
}

/** One enrolled speaker. */
export interface Voice {
  readonly name: string;
  /** Frames of speech that have been learned. */
  readonly frames: number;
  /** Fingerprints of the files that have been learned, so that none is learned twice. */
  readonly files: readonly string[];
  readonly state: CnmfState;
  readonly snippets: Snippets;
}

/** A random sample of a speaker's syllables, on which thresholds are set anew whenever the speakers change. */
export interface Snippets {
  /** How many the sample was drawn from. */
  readonly seen: number;
  readonly kept: readonly Uint8Array[];
}

export const CNMF_METHODS = ['cnmf-ratio', 'cnmf-variance'] as const;
export type CnmfMethod = (typeof CNMF_METHODS)[number];

export const isCnmfMethod = (name: string): name is CnmfMethod => CNMF_METHODS.some((method) => method === name);

export interface Enrolment {
  readonly settings: EnrolmentSettings;
  /** Sorted by name. */
  readonly voices: readonly Voice[];
  /** For each method that has enough speakers. */
  readonly calibrations: Partial<Record<CnmfMethod, Calibration>>;
}

/** Two speakers make one pair, and one difference has no variance. */
export const SPEAKERS_NEEDED: Record<CnmfMethod, number> = { 'cnmf-ratio': 2, 'cnmf-variance': 3 };
