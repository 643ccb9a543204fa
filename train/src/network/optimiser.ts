import { Tensor } from '../torch/tensor.ts';
import type { Network } from './network.ts';

const MEAN_DECAY = 0.9;
const POWER_DECAY = 0.98;
const GRADIENT_NORM_LIMIT = 2;
/** x ← a x + b x³ + c x⁵ drives every singular value to about 1 in five rounds (Jordan et al., 2024). */
const NEWTON_SCHULZ = { a: 3.4445, b: -4.775, c: 2.0315, rounds: 5 };
/** The RMS of a typical Adam step, which the matrices' steps are given too, so that one rate serves both. */
const STEP_RMS = 0.2;

/** Muon with weight decay for the hidden layers' weights, and Adam for the rest. */
export class Optimiser {
  readonly mean: Tensor;
  readonly power: Tensor;
  readonly #parameters: Tensor;
  /** The matrices, padded with zeros to one size, are orthogonalised in one batch of this shape. */
  readonly #stackShape: number[];
  readonly #intoStack: Tensor;
  readonly #outOfStack: Tensor;
  /** For each parameter: the factor on its orthogonal step, whether it is in a matrix, and whether it is not. */
  readonly #stepSizes: Tensor;
  readonly #inMatrix: Tensor;
  readonly #outsideMatrix: Tensor;

  constructor({ parameters, parameterCount, matrices }: Network) {
    const height = Math.max(...matrices.map(({ rows }) => rows));
    const width = Math.max(...matrices.map(({ columns }) => columns));
    // Padding reads a zero that is put after the last parameter.
    const intoStack = new Int32Array(matrices.length * height * width).fill(parameterCount);
    const outOfStack = new Int32Array(parameterCount);
    const stepSizes = new Float32Array(parameterCount);
    for (const [matrix, { offset, rows, columns }] of matrices.entries()) {
      for (let i = 0; i < rows * columns; i++) {
        const place = (matrix * height + Math.floor(i / columns)) * width + (i % columns);
        intoStack[place] = offset + i;
        outOfStack[offset + i] = place;
        stepSizes[offset + i] = STEP_RMS * Math.sqrt(Math.max(rows, columns));
      }
    }
    this.#parameters = parameters;
    this.#stackShape = [matrices.length, height, width];
    this.#intoStack = Tensor.from(intoStack);
    this.#outOfStack = Tensor.from(outOfStack);
    this.#stepSizes = Tensor.from(stepSizes);
    this.#inMatrix = Tensor.from(stepSizes.map(Math.sign));
    this.#outsideMatrix = Tensor.from(stepSizes.map((size) => 1 - Math.sign(size)));
    this.mean = Tensor.from(new Float32Array(parameterCount));
    this.power = Tensor.from(new Float32Array(parameterCount));
  }

  /** `step` counts from 1. */
  update(rawGradient: Tensor, step: number, rate: number, weightDecay: number): void {
    const norm = rawGradient.times(rawGradient).sum().sqrt();
    const gradient = rawGradient.over(norm.over(GRADIENT_NORM_LIMIT).atLeast(1));
    const withGradient = (mean: Tensor) => mean.times(MEAN_DECAY).plus(gradient, 1 - MEAN_DECAY);
    this.mean.assign(withGradient(this.mean));
    this.power.assign(this.power.times(POWER_DECAY).plus(gradient.times(gradient), 1 - POWER_DECAY));

    const correction = Math.sqrt(1 - POWER_DECAY ** step) / (1 - MEAN_DECAY ** step);
    const adamStep = this.mean.over(this.power.sqrt().atLeast(1e-9)).times(this.#outsideMatrix);
    // Taking the gradient in once more is Nesterov's momentum.
    const matrixStep = this.#orthogonalised(withGradient(this.mean)).times(this.#stepSizes);
    const decay = this.#parameters.times(this.#inMatrix);
    this.#parameters.assign(
      this.#parameters.plus(matrixStep.plus(adamStep, correction).plus(decay, weightDecay), -rate),
    );
  }

  #orthogonalised(values: Tensor): Tensor {
    const { a, b, c, rounds } = NEWTON_SCHULZ;
    const stack = values.pad([0, 1]).rows(this.#intoStack).reshape(this.#stackShape);
    let x = stack.over(stack.times(stack).sumOver([1, 2]).sqrt().atLeast(1e-12)).as('bfloat16');
    for (let round = 0; round < rounds; round++) {
      const gram = x.matmul(x.permute([0, 2, 1]));
      x = x.times(a).plus(gram.plus(gram.matmul(gram), c / b).matmul(x), b);
    }
    return x.as('float32').reshape([-1]).rows(this.#outOfStack);
  }
}
