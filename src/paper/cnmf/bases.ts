import { UsageError } from '../../errors.ts';

/** The size of a set of CNMF bases. */
export interface CnmfShape {
  /** Values in a frame of the spectrogram. */
  readonly bins: number;
  /** The number of bases. */
  readonly count: number;
  /** Frames that a basis lasts: the paper's T. */
  readonly span: number;
}

/** W. Each basis is a short spectrogram of unit length. */
export interface CnmfBases extends CnmfShape {
  /** Laid out [span][bins][count]. */
  readonly values: Float32Array;
}

/** How CNMF learns. */
export interface CnmfSettings {
  /** The paper's λ. */
  readonly sparsity: number;
  readonly iterations: number;
}

/** The paper's settings for learning. */
export const CNMF_DEFAULTS = { count: 10, span: 5, sparsity: 0.01, iterations: 100 } as const;

export function checkShape({ bins, count, span }: CnmfShape): void {
  if (![bins, count, span].every((size) => Number.isInteger(size) && size > 0)) {
    throw new UsageError('the bins, count and span of CNMF bases must be positive whole numbers');
  }
}

/** Several sets of bases side by side, in order. They must have the same bins and span. */
export function joinBases(sets: readonly CnmfBases[]): CnmfBases {
  const [{ bins, span }] = sets;
  if (sets.some((set) => set.bins !== bins || set.span !== span)) {
    throw new UsageError('only CNMF bases with the same bins and span can be joined');
  }
  const count = sets.reduce((sum, set) => sum + set.count, 0);
  const values = new Float32Array(span * bins * count);
  let first = 0;
  for (const set of sets) {
    for (let row = 0; row < span * bins; row++) {
      values.set(set.values.subarray(row * set.count, (row + 1) * set.count), row * count + first);
    }
    first += set.count;
  }
  return { bins, count, span, values };
}
