import { mean } from '../../dsp/arrays.ts';
import { Random } from '../../random.ts';
import { CNMF_DEFAULTS, type CnmfBases, type CnmfSettings, type CnmfShape, checkShape } from './bases.ts';
import { Factors, type Utterance } from './factors.ts';
import { MatrixStack } from './matrix.ts';

/** All that is needed to go on learning later. */
export interface CnmfState {
  readonly bases: CnmfBases;
  /** B(t) = Σ X R(H, t)ᵀ over all utterances, laid out like the bases. */
  readonly correlations: Float32Array;
  /** G(q, t) = Σ R(H, q) R(H, t)ᵀ, which depends only on the lag t − q. Laid out [2 · span − 1][count][count]. */
  readonly gram: Float32Array;
}

/** Random bases that have seen no audio. */
export function initialCnmfState({ bins, count, span }: CnmfShape, seed = 0): CnmfState {
  checkShape({ bins, count, span });
  const random = new Random(seed);
  const values = Float32Array.from({ length: span * bins * count }, () => random.uniform(0.1, 1));
  return {
    bases: { bins, count, span, values },
    correlations: new Float32Array(values.length),
    gram: new Float32Array((2 * span - 1) * count * count),
  };
}

/** Learns convolutive bases one utterance at a time (eqs. 3–7), in memory that does not grow with their number. */
export class OnlineCnmf {
  readonly #settings: CnmfSettings;
  readonly #factors: Factors;
  /** B and G, of the finished utterances. */
  readonly #pastCorrelations: MatrixStack;
  readonly #pastGram: MatrixStack;
  /** B + b and G + g. */
  readonly #correlations: MatrixStack;
  readonly #gram: MatrixStack;
  readonly #denominators: MatrixStack;

  constructor(state: CnmfState, settings: Partial<CnmfSettings> = {}) {
    const { sparsity = CNMF_DEFAULTS.sparsity, iterations = CNMF_DEFAULTS.iterations } = settings;
    this.#settings = { sparsity, iterations };
    this.#factors = new Factors(state.bases);
    const { bins, count, span } = state.bases;
    const likeBases = () => new MatrixStack(this.#factors.workspace, span, bins, count);
    this.#pastCorrelations = likeBases().load(state.correlations);
    this.#pastGram = this.#factors.lagStack().load(state.gram);
    this.#correlations = likeBases();
    this.#gram = this.#factors.lagStack();
    this.#denominators = likeBases();
  }

  /** A copy, from which another learner goes on exactly as this one would. */
  get state(): CnmfState {
    return {
      bases: { ...this.#factors.shape, values: this.#factors.bases.save() },
      correlations: this.#pastCorrelations.save(),
      gram: this.#pastGram.save(),
    };
  }

  /** Takes an utterance's magnitudes, a row per frame, and returns its activations. */
  learn(spectra: readonly ArrayLike<number>[]): Float32Array[] {
    // Silence teaches nothing, and as a first utterance it would make all bases alike.
    if (spectra.every((row) => mean(row) === 0)) return spectra.map(() => new Float32Array(this.#factors.shape.count));
    const utterance = this.#factors.begin(spectra);
    for (let i = 0; i < this.#settings.iterations; i++) {
      this.#factors.refreshBases();
      this.#factors.refreshNumerators(utterance);
      this.#factors.updateActivations(utterance, this.#settings.sparsity);
      this.#addStatistics(utterance);
      this.#updateBases();
    }
    this.#pastCorrelations.all.copy(this.#correlations.all);
    this.#pastGram.all.copy(this.#gram.all);
    return utterance.activations.toRows();
  }

  /** Eqs. 4–6. */
  #addStatistics({ spectra, activations, paddedActivations }: Utterance): void {
    this.#correlations.all.copy(this.#pastCorrelations.all).addProduct(spectra.transposed, activations);
    this.#gram.all.copy(this.#pastGram.all).addProduct(paddedActivations.transposed, activations);
  }

  /** Eq. 7. */
  #updateBases(): void {
    const { bases, shape } = this.#factors;
    this.#denominators.all.fill(0);
    this.#denominators.layers.forEach((denominator, t) => {
      bases.layers.forEach((basis, q) => {
        denominator.addProduct(basis.runningOn, this.#gram.layers[t - q + shape.span - 1]);
      });
    });
    bases.all.update(this.#correlations.all, this.#denominators.all);
    bases.all.normaliseColumns();
  }
}
