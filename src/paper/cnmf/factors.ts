// X ≈ Y = Σₜ W(t) R(H, t), with a row per frame where the paper has a column. A matrix whose rows run on into the
// next ones is then all T shifts side by side, and each sum over t is one product.
import { UsageError } from '../../errors.ts';
import { Workspace } from '../../kernels/workspace.ts';
import { type CnmfBases, type CnmfShape, checkShape } from './bases.ts';
import { Matrix, MatrixStack } from './matrix.ts';

/** The matrices of one spectrogram. Y lasts T − 1 frames longer than H, and X is silent there. */
export interface Utterance {
  /** X. */
  spectra: Matrix;
  /** H. */
  activations: Matrix;
  /** H between T − 1 rows of zeros. */
  paddedActivations: Matrix;
  /** Σₜ W(t)ᵀ L(X, t). */
  numerators: Matrix;
  /** Σₜ W(t)ᵀ L(Y, t) + λ. */
  denominators: Matrix;
  /** Room for Y. */
  model: Matrix;
}

/** W, H and the update of H (eq. 3), which learning and decomposing share. */
export class Factors {
  readonly workspace = new Workspace();
  readonly shape: CnmfShape;
  /** W(t), each bins × count. */
  readonly bases: MatrixStack;
  /** For each lag d from 1 − T to T − 1, Σₜ W(t − d)ᵀ W(t). */
  readonly #overlaps: MatrixStack | undefined;
  /** W(t)ᵀ from the last t to the first. */
  readonly #reversed: MatrixStack | undefined;
  #room: Omit<Utterance, 'activations'> | undefined;

  constructor({ values, ...shape }: CnmfBases) {
    checkShape(shape);
    const { bins, count, span } = shape;
    if (values.length !== span * bins * count) throw new UsageError('the CNMF bases are not of their stated size');
    this.shape = shape;
    this.bases = new MatrixStack(this.workspace, span, bins, count).load(values);
    // The denominators come from the bases' overlaps or by way of Y, whichever takes fewer multiplications.
    if ((2 * span - 1) * count < 2 * span * bins) this.#overlaps = this.lagStack();
    else this.#reversed = new MatrixStack(this.workspace, span, count, bins);
  }

  /** A count × count matrix for each lag from 1 − T to T − 1. */
  lagStack(): MatrixStack {
    return new MatrixStack(this.workspace, 2 * this.shape.span - 1, this.shape.count, this.shape.count);
  }

  /** Loads X, and starts H at 1. */
  begin(spectra: readonly ArrayLike<number>[]): Utterance {
    const { bins, count, span } = this.shape;
    if (spectra.some((row) => row.length !== bins)) throw new UsageError(`each frame must have ${bins} bins`);
    const frames = spectra.length;
    const room = this.#roomFor(frames);
    const paddedActivations = room.paddedActivations.slice(0, frames + 2 * (span - 1)).fill(0);
    const utterance = {
      spectra: room.spectra.slice(0, frames + span - 1).fill(0),
      activations: paddedActivations.slice(span - 1, frames),
      paddedActivations,
      numerators: room.numerators.slice(0, frames),
      denominators: room.denominators.slice(0, frames),
      model: room.model.slice(0, frames + span - 1),
    };
    utterance.spectra.setRows(spectra);
    utterance.activations.setRows(Array(frames).fill(new Float32Array(count).fill(1)));
    return utterance;
  }

  /** Must follow each change of W. */
  refreshBases(): void {
    const { span } = this.shape;
    const { all, layers } = this.bases;
    const layerRows = all.rows / span;
    this.#overlaps?.layers.forEach((overlap, index) => {
      const lag = index - (span - 1);
      const rows = (span - Math.abs(lag)) * layerRows;
      const [left, right] = [-lag, lag].map((first) => all.slice(Math.max(0, first) * layerRows, rows));
      overlap.fill(0).addProduct(left.transposed, right);
    });
    this.#reversed?.layers.forEach((transpose, index) => {
      transpose.copyTransposed(layers[span - 1 - index]);
    });
  }

  /** Must follow each change of W or X. */
  refreshNumerators({ numerators, spectra }: Utterance): void {
    numerators.fill(0).addProduct(spectra.runningOn, this.bases.all);
  }

  updateActivations(utterance: Utterance, sparsity: number): void {
    const { activations, paddedActivations, numerators, denominators, model } = utterance;
    denominators.fill(sparsity);
    if (this.#overlaps) denominators.addProduct(paddedActivations.runningOn, this.#overlaps.all);
    if (this.#reversed) {
      model.fill(0).addProduct(paddedActivations.runningOn, this.#reversed.all);
      denominators.addProduct(model.runningOn, this.bases.all);
    }
    activations.update(numerators, denominators);
  }

  #roomFor(frames: number): Omit<Utterance, 'activations'> {
    if (this.#room && frames <= this.#room.numerators.rows) return this.#room;
    const { bins, count, span } = this.shape;
    // A workspace frees nothing, so the room at least doubles each time.
    const rows = Math.max(frames, 2 * (this.#room?.numerators.rows ?? 0));
    this.#room = {
      spectra: new Matrix(this.workspace, rows + span - 1, bins),
      paddedActivations: new Matrix(this.workspace, rows + 2 * (span - 1), count),
      numerators: new Matrix(this.workspace, rows, count),
      denominators: new Matrix(this.workspace, rows, count),
      model: new Matrix(this.workspace, rows + span - 1, bins),
    };
    return this.#room;
  }
}
