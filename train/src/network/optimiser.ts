import { Tensor } from '../torch/tensor.ts';
import type { Network } from './network.ts';

const MEAN_DECAY = 0.9;
const POWER_DECAY = 0.98;
const GRADIENT_NORM_LIMIT = 2;

/** AdamW (Loshchilov and Hutter, 2019), with the gradient's norm clipped. */
export class Optimiser {
  readonly mean: Tensor;
  readonly power: Tensor;
  readonly #network: Network;

  constructor(network: Network) {
    this.#network = network;
    this.mean = Tensor.from(new Float32Array(network.parameterCount));
    this.power = Tensor.from(new Float32Array(network.parameterCount));
  }

  /** `step` counts from 1. */
  update(rawGradient: Tensor, step: number, rate: number, weightDecay: number): void {
    const { parameters, decays } = this.#network;
    const norm = rawGradient.times(rawGradient).sum().sqrt();
    const gradient = rawGradient.over(norm.over(GRADIENT_NORM_LIMIT).atLeast(1));
    this.mean.assign(this.mean.times(MEAN_DECAY).plus(gradient, 1 - MEAN_DECAY));
    this.power.assign(this.power.times(POWER_DECAY).plus(gradient.times(gradient), 1 - POWER_DECAY));

    const correction = Math.sqrt(1 - POWER_DECAY ** step) / (1 - MEAN_DECAY ** step);
    const direction = this.mean.over(this.power.sqrt().atLeast(1e-9));
    parameters.assign(
      parameters.plus(parameters.times(decays), -rate * weightDecay).plus(direction, -rate * correction),
    );
  }
}
