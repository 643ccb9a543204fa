import { QUICKEST, Tensor } from '../torch/tensor.ts';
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
  readonly #parts: Network['parts'];

  constructor({ parameters, parameterCount, parts }: Network) {
    this.#parameters = parameters;
    this.#parts = parts;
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
    const adamStep = this.mean.over(this.power.sqrt().atLeast(1e-9)).times(correction);
    // Taking the gradient in once more is Nesterov's momentum.
    const momentum = withGradient(this.mean);
    const steps = this.#parts.map(({ offset, length, rows }) => {
      const own = (values: Tensor) => values.narrow(0, offset, length);
      if (!rows) return own(adamStep);
      return orthogonalised(own(momentum), rows, length / rows).plus(own(this.#parameters), weightDecay);
    });
    this.#parameters.assign(this.#parameters.plus(Tensor.joined(steps), -rate));
  }
}

function orthogonalised(values: Tensor, rows: number, columns: number): Tensor {
  const { a, b, c, rounds } = NEWTON_SCHULZ;
  // The Gram matrix is taken over the shorter side.
  const wide = (matrix: Tensor) => (rows > columns ? matrix.permute([1, 0]) : matrix);
  let x = wide(values.over(values.times(values).sum().sqrt().atLeast(1e-12)).reshape([rows, columns]).as(QUICKEST));
  for (let round = 0; round < rounds; round++) {
    const gram = x.matmul(x.permute([1, 0]));
    x = x.times(a).plus(gram.plus(gram.matmul(gram), c / b).matmul(x), b);
  }
  return wide(x)
    .as('float32')
    .reshape([-1])
    .times(STEP_RMS * Math.sqrt(Math.max(rows, columns)));
}
