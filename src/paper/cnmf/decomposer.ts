import { CNMF_DEFAULTS, type CnmfBases, type CnmfSettings } from './bases.ts';
import { Factors } from './factors.ts';

/** Finds the activations H that build a spectrogram from fixed bases. */
export class CnmfDecomposer {
  readonly #factors: Factors;
  readonly #settings: CnmfSettings;

  constructor(bases: CnmfBases, { sparsity = CNMF_DEFAULTS.sparsity, iterations = 50 }: Partial<CnmfSettings> = {}) {
    this.#factors = new Factors(bases);
    this.#factors.refreshBases();
    this.#settings = { sparsity, iterations };
  }

  /** For each frame of magnitudes, how strongly each basis begins there. */
  decompose(spectra: readonly ArrayLike<number>[]): Float32Array[] {
    const { sparsity, iterations } = this.#settings;
    const utterance = this.#factors.begin(spectra);
    this.#factors.refreshNumerators(utterance);
    for (let i = 0; i < iterations; i++) this.#factors.updateActivations(utterance, sparsity);
    return utterance.activations.toRows();
  }
}
