import type { Kernels, Workspace } from '../../kernels/workspace.ts';
import { type PackedWeights, paddedChannels, type Signal, usesWinograd } from './quantise.ts';
import { type LayerShape, outputBands, reach } from './shape.ts';
import type { StepQueue } from './steps.ts';

/** A Winograd tile makes this many steps, a dilation apart, from this many planes. */
const TILE_STEPS = 4;
const TILE_PLANES = 6;
/** Rows of a matrix product that repay fetching its weights. */
const BLOCK_ROWS = 32;

/** Steps that a layer works on at once: few for a layer with many bands, so that its work stays in the cache. */
export function blockSteps(shape: LayerShape, inputBands: number): number {
  const tiles = 2 ** Math.max(1, Math.ceil(Math.log2(BLOCK_ROWS / outputBands(shape, inputBands))));
  return TILE_STEPS * shape.dilation * Math.ceil(tiles / shape.dilation);
}

/** Bytes of scratch space that a layer needs. Layers can share it. */
export function scratchBytes(shape: LayerShape, inputBands: number): number {
  const steps = blockSteps(shape, inputBands);
  const sumBytes = outputBands(shape, inputBands) * paddedChannels(shape) * 4;
  const inputBytes = (inputBands + 2 * shape.padding) * shape.inChannels * 2;
  const tiledBytes = usesWinograd(shape) ? (steps / TILE_STEPS) * TILE_PLANES * (sumBytes + inputBytes) : 0;
  return Math.max(tiledBytes, steps * shape.taps * sumBytes);
}

export interface ConvolutionParts {
  shape: LayerShape;
  inputBands: number;
  weights: PackedWeights;
  signal: Signal;
  input: StepQueue;
  output: StepQueue;
  scratch: number;
}

/** One layer, from queue to queue. Its ways of working all give the same integers, so chunking cannot matter. */
export class Convolution {
  readonly blockSteps: number;
  readonly #kernels: Kernels;
  readonly #parts: ConvolutionParts;
  readonly #past: number;
  readonly #future: number;
  readonly #bands: number;
  readonly #channels: number;
  /** Where each output's patch begins, in bytes from the first step. */
  readonly #rowOffsets: number;

  constructor(workspace: Workspace, parts: ConvolutionParts) {
    const { shape, inputBands, input } = parts;
    this.#kernels = workspace.kernels;
    this.#parts = parts;
    ({ past: this.#past, future: this.#future } = reach(shape));
    this.#bands = outputBands(shape, inputBands);
    this.#channels = paddedChannels(shape);
    this.blockSteps = blockSteps(shape, inputBands);

    const rows = this.blockSteps * this.#bands;
    this.#rowOffsets = workspace.reserve(rows * 4);
    const offsets = workspace.ints(this.#rowOffsets, rows);
    for (let row = 0; row < rows; row++) {
      const band = row % this.#bands;
      offsets[row] = ((row - band) / this.#bands) * input.stepBytes + band * shape.stride * shape.inChannels * 2;
    }
  }

  /** Steps whose input is all there. */
  get ready(): number {
    return this.#parts.input.length - this.#past - this.#future;
  }

  /** Forgets any input, and puts the zeros that come before a recording in its place. */
  begin(): void {
    const { input } = this.#parts;
    input.drop(input.length);
    input.appendZeros(this.#past);
  }

  /** Adds the zeros that come after a recording. */
  end(): void {
    this.#parts.input.appendZeros(this.#future);
  }

  /** Moves `steps` ready steps, at most a block, to the output. */
  run(steps: number): void {
    const { shape, input, output, weights } = this.#parts;
    // Long digital silence settles into equal steps, which have equal outputs.
    if (steps > 1 && this.#kernels.isSteady(input.front, steps + this.#past + this.#future, input.stepBytes)) {
      this.#runTaps(1);
      input.drop(steps - 1);
      output.repeatLast(steps - 1);
      return;
    }
    // Interleaved tiles make a group of steps. They do half the work, so they pay once over half of it is wanted.
    const groupSteps = TILE_STEPS * shape.dilation;
    const groups = Math.ceil(steps / groupSteps - 0.5);
    let tiled = 0;
    if (weights.transformed && groups > 0) {
      tiled = Math.min(steps, groups * groupSteps);
      this.#runTiles(tiled, groups * shape.dilation, weights.transformed);
    }
    if (tiled < steps) this.#runTaps(steps - tiled);
  }

  #runTaps(steps: number): void {
    const { shape, input, output, weights, signal, scratch } = this.#parts;
    const length = this.#bands * this.#channels;
    const target = output.claim(steps);
    this.#multiply(input.front, shape.taps, shape.dilation * input.stepBytes, steps, weights.taps);
    for (let step = 0; step < steps; step++) {
      this.#kernels.finishStep(
        scratch + step * length * 4,
        shape.taps,
        steps * length * 4,
        weights.factor,
        length,
        weights.scaling,
        signal.floor,
        signal.ceiling,
        this.#residual(step),
        target + step * output.stepBytes,
      );
    }
    output.commit(steps);
    input.drop(steps);
  }

  /** Tiles may reach past `steps`: what they read there cancels exactly, and what they write there is not kept. */
  #runTiles(steps: number, tiles: number, transformedWeights: number): void {
    const { shape, input, output, weights, signal, scratch } = this.#parts;
    const { dilation } = shape;
    const length = this.#bands * this.#channels;
    const planes = scratch + TILE_PLANES * tiles * length * 4;
    const planeBytes = tiles * input.stepBytes;
    const inputGap = dilation * input.stepBytes;
    const target = output.claim(tiles * TILE_STEPS);
    for (let tile = 0; tile < tiles; tile++) {
      const source = input.front + firstStep(tile, dilation) * input.stepBytes;
      this.#kernels.transformTile(source, inputGap, input.stepBytes, planes + tile * input.stepBytes, planeBytes);
    }
    this.#multiply(planes, TILE_PLANES, planeBytes, tiles, transformedWeights);
    for (let tile = 0; tile < tiles; tile++) {
      const step = firstStep(tile, dilation);
      this.#kernels.finishTile(
        scratch + tile * length * 4,
        tiles * length * 4,
        length,
        weights.scaling,
        signal.floor,
        signal.ceiling,
        this.#residual(step),
        inputGap,
        target + step * output.stepBytes,
        dilation * output.stepBytes,
      );
    }
    output.commit(steps);
    input.drop(steps);
  }

  /** Leaves the sums of `steps` steps in each plane at the start of the scratch space. */
  #multiply(source: number, planes: number, planeBytes: number, steps: number, weights: number): void {
    const { shape, scratch } = this.#parts;
    const rows = steps * this.#bands;
    const depth = shape.height * shape.inChannels;
    this.#kernels.multiplyPlanes(
      source,
      planes,
      planeBytes,
      this.#rowOffsets,
      rows,
      depth,
      weights,
      this.#channels,
      scratch,
    );
  }

  /** The address of the input that is added to this step's output, or 0 for none. */
  #residual(step: number): number {
    const { shape, input } = this.#parts;
    return shape.residual ? input.front + (this.#past + step) * input.stepBytes + input.paddingBytes : 0;
  }
}

function firstStep(tile: number, dilation: number): number {
  const phase = tile % dilation;
  return (tile - phase) * TILE_STEPS + phase;
}
