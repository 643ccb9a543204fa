import { reserve } from '../memory';
import { Activation, finishStep } from './finish';
import { multiplyPlanes } from './multiply';
import { largestSum, packChannel } from './packing';
import { Shape } from './shape';
import { StepQueue } from './steps';
import { finishTile, TILE_FACTOR, TILE_PLANES, TILE_STEPS, transformTile, transformWeights } from './winograd';

/** The integers that pass between two layers. */
export class Signal {
  /** The value that 1 stands for. */
  unit!: f64;
  floor!: i32;
  ceiling!: i32;
}

/** A convolution with its activation. Its ways of working all give the same integers, so chunking cannot matter. */
export class Layer {
  readonly shape: Shape;
  readonly input: StepQueue;
  readonly blockSteps: usize;
  private readonly activation: Activation;
  /** What the sums are multiplied by before they are scaled. */
  private readonly factor: i32;
  /** The weights in a plane for each tap, and in Winograd's planes. */
  private readonly tapWeights: usize;
  private readonly tileWeights: usize;
  /** Where each output's patch begins, in bytes from the first step. */
  private readonly rowOffsets: usize;

  /** Whoever writes the input adds at most `writtenSteps` at once. */
  constructor(shape: Shape, writtenSteps: usize) {
    const steps = shape.blockSteps,
      bands = shape.outBands;
    // What the taps span, a block that is nearly ready, and then the writer's steps or the closing zeros.
    const capacity = shape.past + shape.future + steps + max(writtenSteps, shape.future);
    const input = new StepQueue(shape.inBands, shape.inChannels, shape.padding, capacity, 2 * shape.dilation);
    this.shape = shape;
    this.input = input;
    this.blockSteps = steps;
    this.activation = new Activation(bands, shape.paddedChannels);
    this.factor = shape.isTiled ? TILE_FACTOR : 1;
    this.tapWeights = reserve(shape.taps * planeBytesOf(shape));
    this.tileWeights = shape.isTiled ? reserve(TILE_PLANES * planeBytesOf(shape)) : 0;
    this.rowOffsets = reserve(steps * bands * 4);
    for (let row: usize = 0; row < steps * bands; row++) {
      const offset = (row / bands) * input.stepBytes + (row % bands) * shape.stride * shape.inChannels * 2;
      store<usize>(this.rowOffsets + row * 4, offset);
    }
    this.begin();
  }

  /** Gives each output channel the finest weights with which no input whatever can overflow a sum. */
  setWeights(integers: usize, scales: usize, biases: usize, input: Signal, output: Signal): void {
    const shape = this.shape,
      size = shape.taps * shape.depth;
    const largestRatio = f64(i16.MAX_VALUE / this.factor) / -f64(i16.MIN_VALUE);
    // Rounding can add a half to each weight.
    const safeSum = f64(i32.MAX_VALUE) / (this.factor * input.ceiling) - f64(size) / 2 - 1;
    const perUnit = output.unit > 0 ? 1 / output.unit : 0;
    for (let channel: usize = 0; channel < shape.outChannels; channel++, integers += size * 2) {
      const ratio = min(largestRatio, safeSum / largestSum(integers, size, input.floor < 0));
      packChannel(integers, shape.taps, shape.depth, f32(ratio), channel, this.tapWeights, planeBytesOf(shape));
      const gain = (input.unit * load<f32>(scales + channel * 4) * perUnit) / (ratio * this.factor);
      this.activation.setChannel(channel, f32(gain), f32(perUnit * load<f32>(biases + channel * 4)));
    }
    this.activation.floor = i16(output.floor);
    this.activation.ceiling = i16(output.ceiling);
    if (shape.isTiled) transformWeights(this.tapWeights, planeBytesOf(shape), this.tileWeights);
  }

  /** The scratch space that `run` needs. */
  get scratchBytes(): usize {
    const sumBytes = this.activation.length * 4;
    const tileBytes = this.shape.isTiled ? TILE_PLANES * (sumBytes + this.input.stepBytes) : 0;
    return this.blockSteps * max(this.shape.taps * sumBytes, tileBytes / TILE_STEPS);
  }

  /** Steps whose input is all there. */
  get ready(): usize {
    const span = this.shape.past + this.shape.future;
    return max(this.input.length, span) - span;
  }

  /** Forgets any input, and puts the zeros that come before a recording in its place. */
  begin(): void {
    this.input.drop(this.input.length);
    this.input.appendZeros(this.shape.past);
  }

  /** Adds the zeros that come after a recording. */
  end(): void {
    this.input.appendZeros(this.shape.future);
  }

  /** Moves ready steps, at most a block, to `output`. */
  run(steps: usize, output: StepQueue, scratch: usize): void {
    const shape = this.shape;
    // Long digital silence settles into equal steps, which have equal outputs.
    if (steps > 1 && this.input.isSteady(steps + shape.past + shape.future)) {
      this.runTaps(1, output, scratch);
      this.input.drop(steps - 1);
      output.repeatLast(steps - 1);
      return;
    }
    // Interleaved tiles make a group of steps. They do half the work, so they pay once over half of it is wanted.
    const groupSteps = TILE_STEPS * shape.dilation;
    const groups = shape.isTiled ? (steps + groupSteps / 2 - 1) / groupSteps : 0;
    const tiled = min(steps, groups * groupSteps);
    if (tiled > 0) this.runTiles(tiled, groups * shape.dilation, output, scratch);
    if (tiled < steps) this.runTaps(steps - tiled, output, scratch);
  }

  private runTaps(steps: usize, output: StepQueue, sums: usize): void {
    const input = this.input,
      taps = this.shape.taps,
      sumBytes = this.activation.length * 4;
    const target = output.claim(steps);
    this.multiply(input.front, taps, this.shape.dilation * input.stepBytes, steps, this.tapWeights, sums);
    for (let step: usize = 0; step < steps; step++, sums += sumBytes) {
      const residual = this.residual(step);
      finishStep(
        this.activation,
        sums,
        taps,
        steps * sumBytes,
        this.factor,
        residual,
        target + step * output.stepBytes,
      );
    }
    output.commit(steps);
    input.drop(steps);
  }

  /** Tiles may reach past `steps`: what they read there cancels exactly, and what they write there is not kept. */
  private runTiles(steps: usize, tiles: usize, output: StepQueue, sums: usize): void {
    const input = this.input,
      dilation = this.shape.dilation,
      sumBytes = this.activation.length * 4;
    const planes = sums + TILE_PLANES * tiles * sumBytes,
      planeBytes = tiles * input.stepBytes;
    const inputGap = dilation * input.stepBytes,
      outputGap = dilation * output.stepBytes;
    const target = output.claim(tiles * TILE_STEPS);
    for (let tile: usize = 0; tile < tiles; tile++) {
      transformTile(
        input.at(firstStep(tile, dilation)),
        inputGap,
        input.stepBytes,
        planes + tile * input.stepBytes,
        planeBytes,
      );
    }
    this.multiply(planes, TILE_PLANES, planeBytes, tiles, this.tileWeights, sums);
    for (let tile: usize = 0; tile < tiles; tile++, sums += sumBytes) {
      const step = firstStep(tile, dilation);
      const first = target + step * output.stepBytes;
      finishTile(this.activation, sums, tiles * sumBytes, this.residual(step), inputGap, first, outputGap);
    }
    output.commit(steps);
    input.drop(steps);
  }

  private multiply(source: usize, planes: usize, planeBytes: usize, steps: usize, weights: usize, sums: usize): void {
    const shape = this.shape,
      rows = steps * shape.outBands;
    multiplyPlanes(source, planes, planeBytes, this.rowOffsets, rows, shape.depth, weights, shape.paddedChannels, sums);
  }

  /** The address of the input that is added to this step's output, or 0 for none. */
  private residual(step: usize): usize {
    return this.shape.residual ? this.input.at(this.shape.past + step) + this.input.paddingBytes : 0;
  }
}

function planeBytesOf(shape: Shape): usize {
  return shape.depth * shape.paddedChannels * 2;
}

function firstStep(tile: usize, dilation: usize): usize {
  const phase = tile % dilation;
  return (tile - phase) * TILE_STEPS + phase;
}
