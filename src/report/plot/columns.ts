/** Frames pooled into columns. */
export interface Columns {
  readonly columns: readonly Float32Array[];
  /** Seconds a column. The last may cover less. */
  readonly step: number;
}

/** Pools any number of frames into at most `limit` columns, by halving their number whenever it is reached. */
export class ColumnPool {
  readonly #limit: number;
  readonly #frameStep: number;
  readonly #pooling: 'mean' | 'max';
  #columns: Float32Array[] = [];
  #framesAColumn = 1;
  #frames = 0;

  constructor(limit: number, frameStep: number, pooling: 'mean' | 'max') {
    this.#limit = Math.max(2, limit - (limit % 2));
    this.#frameStep = frameStep;
    this.#pooling = pooling;
  }

  push(frames: readonly ArrayLike<number>[]): void {
    for (const frame of frames) {
      if (this.#frames === this.#limit * this.#framesAColumn) this.#halve();
      const pooled = this.#frames++ % this.#framesAColumn;
      if (pooled === 0) this.#columns.push(Float32Array.from(frame));
      else this.#merge(this.#columns[this.#columns.length - 1], frame, 1 / (pooled + 1));
    }
  }

  get result(): Columns {
    return { columns: this.#columns, step: this.#framesAColumn * this.#frameStep };
  }

  #halve(): void {
    const columns = this.#columns;
    this.#columns = Array.from({ length: this.#limit / 2 }, (_, i) =>
      this.#merge(columns[2 * i], columns[2 * i + 1], 0.5),
    );
    this.#framesAColumn *= 2;
  }

  #merge(column: Float32Array, other: ArrayLike<number>, weight: number): Float32Array {
    if (this.#pooling === 'max') for (let i = 0; i < column.length; i++) column[i] = Math.max(column[i], other[i]);
    else for (let i = 0; i < column.length; i++) column[i] += weight * (other[i] - column[i]);
    return column;
  }
}
