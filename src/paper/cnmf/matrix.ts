import { concatenate, splitRows } from '../../dsp/arrays.ts';
import type { Workspace } from '../../kernels/workspace.ts';

/** The multiplication kernel works on tiles of this many columns. */
const TILE_COLUMNS = 12;

const paddedToTile = (columns: number): number => Math.ceil(columns / TILE_COLUMNS) * TILE_COLUMNS;

/** The left side of a product: element (i, k) is the float at i · rowStep + k · innerStep from the address. */
interface Operand {
  address: number;
  rowStep: number;
  innerStep: number;
}

/** Rows of floats in a workspace. Columns are padded with zeros to whole tiles. */
export class Matrix {
  readonly #workspace: Workspace;
  readonly address: number;
  readonly rows: number;
  readonly columns: number;
  /** Floats from one row to the next. */
  readonly stride: number;

  constructor(workspace: Workspace, rows: number, columns: number, address?: number) {
    this.#workspace = workspace;
    this.rows = rows;
    this.columns = columns;
    this.stride = paddedToTile(columns);
    this.address = address ?? workspace.reserve(rows * this.stride * 4);
  }

  /** The padded rows, valid until the workspace reserves more. */
  get values(): Float32Array {
    return this.#workspace.floats(this.address, this.rows * this.stride);
  }

  /** A view of `count` rows. */
  slice(first: number, count: number): Matrix {
    return new Matrix(this.#workspace, count, this.columns, this.address + first * this.stride * 4);
  }

  /** Row i runs on through rows i + 1, i + 2, … for as long as the product needs. */
  get runningOn(): Operand {
    return { address: this.address, rowStep: this.stride, innerStep: 1 };
  }

  /** The transpose of `runningOn`. */
  get transposed(): Operand {
    return { address: this.address, rowStep: 1, innerStep: this.stride };
  }

  /** this += left · right, where left has as many rows as this and as many columns as right has rows. */
  addProduct({ address, rowStep, innerStep }: Operand, right: Matrix): void {
    const { multiplyAdd } = this.#workspace.kernels;
    multiplyAdd(this.address, address, rowStep, innerStep, right.address, this.rows, right.rows, this.stride);
  }

  /** this ← this • numerators / denominators. */
  update(numerators: Matrix, denominators: Matrix): void {
    const { multiplicativeUpdate } = this.#workspace.kernels;
    multiplicativeUpdate(this.address, numerators.address, denominators.address, this.rows * this.stride);
  }

  normaliseColumns(): void {
    this.#workspace.kernels.normaliseColumns(this.address, this.rows, this.stride);
  }

  /** Fills the padding too. */
  fill(value: number): this {
    this.values.fill(value);
    return this;
  }

  copy(source: Matrix): this {
    this.values.set(source.values);
    return this;
  }

  copyTransposed(source: Matrix): void {
    const [to, from] = [this.values, source.values];
    for (let i = 0; i < this.rows; i++) {
      for (let j = 0; j < this.columns; j++) to[i * this.stride + j] = from[j * source.stride + i];
    }
  }

  setRows(rows: readonly ArrayLike<number>[]): void {
    const { values, stride } = this;
    for (let row = 0; row < rows.length; row++) values.set(rows[row], row * stride);
  }

  /** Copies, without the padding. */
  toRows(): Float32Array[] {
    return splitRows(this.values.slice(), this.stride).map((row) => row.subarray(0, this.columns));
  }
}

/** Matrices of one size. They lie one under another in `all`, each padded with rows of zeros to whole tiles. */
export class MatrixStack {
  readonly all: Matrix;
  readonly layers: readonly Matrix[];

  constructor(workspace: Workspace, layers: number, rows: number, columns: number) {
    this.all = new Matrix(workspace, layers * paddedToTile(rows), columns);
    this.layers = Array.from({ length: layers }, (_, layer) => this.all.slice(layer * paddedToTile(rows), rows));
  }

  /** `values` is laid out [layers][rows][columns]. */
  load(values: Float32Array): this {
    const { rows, columns } = this.layers[0];
    splitRows(values, rows * columns).forEach((layer, index) => {
      this.layers[index].setRows(splitRows(layer, columns));
    });
    return this;
  }

  /** What `load` takes. */
  save(): Float32Array {
    return concatenate(this.layers.flatMap((layer) => layer.toRows()));
  }
}
