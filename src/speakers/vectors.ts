// Arithmetic on embeddings. Several lie one after the other in an array.
import { Workspace } from '../kernels/workspace.ts';
import { EMBEDDING_SIZE } from '../network/shape.ts';

/** Rows and columns that are multiplied at once. The kernel takes columns by the dozen. */
const TILE = 240;
const DOZEN = 12;

export const newVector = (): Float32Array => new Float32Array(EMBEDDING_SIZE);

export const countOf = (vectors: Float32Array): number => vectors.length / EMBEDDING_SIZE;

/** Adds vector `index` of `vectors` to `sum`. */
export function addTo(sum: Float32Array, vectors: Float32Array, index = 0): Float32Array {
  for (let i = 0, at = index * EMBEDDING_SIZE; i < EMBEDDING_SIZE; i++, at++) sum[i] += vectors[at];
  return sum;
}

export function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let i = 0; i < EMBEDDING_SIZE; i++) sum += a[i] * b[i];
  return sum;
}

export function unit(vector: Float32Array): Float32Array {
  const length = Math.sqrt(dot(vector, vector)) || 1;
  return vector.map((value) => value / length);
}

let tiles: { workspace: Workspace; left: number; right: number; sums: number } | undefined;

/** The dot product of each of `vectors` with each of `others`, [vector][other]. */
export function dotAll(vectors: Float32Array, others: readonly Float32Array[]): Float32Array {
  if (!tiles) {
    const workspace = new Workspace();
    const [left, right, sums] = [EMBEDDING_SIZE, EMBEDDING_SIZE, TILE].map((size) =>
      workspace.reserve(4 * TILE * size),
    );
    tiles = { workspace, left, right, sums };
  }
  const { workspace, left, right, sums } = tiles;
  const products = new Float32Array(countOf(vectors) * others.length);
  for (let first = 0; first < others.length; first += TILE) {
    const used = Math.min(TILE, others.length - first);
    const columns = DOZEN * Math.ceil(used / DOZEN);
    const transposed = workspace.floats(right, EMBEDDING_SIZE * columns).fill(0);
    for (let column = 0; column < used; column++) {
      for (let i = 0; i < EMBEDDING_SIZE; i++) transposed[i * columns + column] = others[first + column][i];
    }
    for (let row = 0; row < countOf(vectors); row += TILE) {
      const rows = vectors.subarray(row * EMBEDDING_SIZE, (row + TILE) * EMBEDDING_SIZE);
      workspace.floats(left, rows.length).set(rows);
      const tile = workspace.floats(sums, countOf(rows) * columns).fill(0);
      workspace.kernels.multiplyAdd(sums, left, EMBEDDING_SIZE, 1, right, countOf(rows), EMBEDDING_SIZE, columns);
      for (let from = 0, to = row * others.length + first; from < tile.length; from += columns, to += others.length) {
        for (let column = 0; column < used; column++) products[to + column] = tile[from + column];
      }
    }
  }
  return products;
}
