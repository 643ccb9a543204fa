import { BANDS, FEATURE_SCALE, PLANES } from '../../../src/network/features.ts';
import type { Layer } from '../../../src/network/model.ts';
import { CLASSES, kernelSize, type LayerShape, reach } from '../../../src/network/shape.ts';
import type { Random } from '../../../src/random.ts';
import { HALF, scoped, Tensor } from '../torch/tensor.ts';
import type { Shape } from './shape.ts';

const NORM_MOMENTUM = 0.02;
const NORM_EPSILON = 1e-5;

/** Where a layer's numbers lie in the network's two vectors. */
interface Offsets {
  weights: number;
  scale: number;
  shift: number;
  mean: number;
  variance: number;
}

export interface Pass {
  /** [example][20 ms frame][class] */
  logits: Tensor;
  /** Every layer's output. */
  outputs: Tensor[];
  /** The parameters as the pass used them, in their order. */
  variables: Tensor[];
}

/** The detector's network in its trainable form: each convolution has a batch norm, which export folds in. */
export class Network {
  readonly shape: Shape;
  readonly parameterCount: number;
  readonly statisticCount: number;
  readonly parameters: Tensor;
  /** The batch norms' running means and variances. */
  readonly statistics: Tensor;
  readonly #offsets: Offsets[] = [];

  constructor(shape: Shape, random: Random) {
    this.shape = shape;
    const parameters: number[] = [];
    const statistics: number[] = [];
    const append = (vector: number[], count: number, value: () => number) => {
      for (let i = 0; i < count; i++) vector.push(value());
      return vector.length - count;
    };
    for (const layer of shape.layers) {
      const count = layer.outChannels;
      this.#offsets.push({
        weights: append(parameters, count * kernelSize(layer), () => random.normal(0, kernelSize(layer) ** -0.5)),
        // A residual layer starts small, so that a deep stack starts near the identity, and the logits near zero.
        scale: append(parameters, count, () => (layer.residual || layer === shape.layers.at(-1) ? 0.3 : 1)),
        shift: append(parameters, count, () => 0),
        mean: append(statistics, count, () => 0),
        variance: append(statistics, count, () => 1),
      });
    }
    this.parameterCount = parameters.length;
    this.statisticCount = statistics.length;
    this.parameters = Tensor.from(Float32Array.from(parameters));
    this.statistics = Tensor.from(Float32Array.from(statistics));
  }

  /** Where each hidden layer's weights lie among the parameters, a row for each output channel. */
  get matrices(): { offset: number; rows: number; columns: number }[] {
    return this.shape.layers.slice(0, -1).map((layer, index) => ({
      offset: this.#offsets[index].weights,
      rows: layer.outChannels,
      columns: kernelSize(layer),
    }));
  }

  /** `features` is [example][10 ms frame][band][plane], as the detector's feature stage gives them. */
  forward(features: Tensor, examples: number, mode: 'learn' | 'infer'): Pass {
    const { framesPerStep, layers } = this.shape;
    const precision = mode === 'learn' ? HALF : 'float32';
    const variables: Tensor[] = [];
    const outputs: Tensor[] = [];
    const parameter = (offset: number, count: number) => {
      const values = this.parameters.narrow(0, offset, count);
      variables.push(mode === 'learn' ? values.variable() : values);
      return variables[variables.length - 1];
    };

    let signal = features
      .reshape([examples, -1, framesPerStep, BANDS, PLANES])
      .permute([0, 1, 3, 2, 4])
      .reshape([examples, -1, BANDS, framesPerStep * PLANES])
      .as(precision)
      .over(FEATURE_SCALE)
      .permute([0, 3, 1, 2]);
    for (const [index, layer] of layers.entries()) {
      const at = this.#offsets[index];
      const count = layer.outChannels;
      const convolved = convolve(signal, layer, parameter(at.weights, count * kernelSize(layer)).as(precision));
      const norm = [parameter(at.scale, count), parameter(at.shift, count)];
      norm.push(this.statistics.narrow(0, at.mean, count), this.statistics.narrow(0, at.variance, count));
      // The logits must not depend on the batch, so their norm stays at its start: a plain scale and shift.
      const isLast = index === layers.length - 1;
      const normalised = convolved.batchNorm(norm, mode === 'learn' && !isLast ? NORM_MOMENTUM : 0, NORM_EPSILON);
      if (isLast) signal = normalised;
      else signal = layer.residual ? signal.plus(normalised.relu()) : normalised.relu();
      outputs.push(signal);
    }
    const logits = signal.as('float32').permute([0, 2, 3, 1]).reshape([examples, -1, CLASSES]);
    return { logits, outputs, variables };
  }

  /** The layers as the detector runs them, each with its largest output on the given features. */
  export(features: Tensor, examples: number): Layer[] {
    const parameters = this.parameters.read(this.parameterCount);
    const statistics = this.statistics.read(this.statisticCount);
    const peaks = scoped(() =>
      this.forward(features, examples, 'infer').outputs.map((output) => output.abs().max().read(1)[0]),
    );
    return this.shape.layers.map((layer, index) => {
      const at = this.#offsets[index];
      const gains = Float32Array.from(
        { length: layer.outChannels },
        (_, out) => parameters[at.scale + out] / Math.sqrt(statistics[at.variance + out] + NORM_EPSILON),
      );
      return {
        ...layer,
        weights: parameters
          .slice(at.weights, at.scale)
          .map((weight, i) => weight * gains[Math.floor(i / kernelSize(layer))]),
        bias: gains.map((gain, out) => parameters[at.shift + out] - gain * statistics[at.mean + out]),
        peak: peaks[index],
      };
    });
  }
}

/** `signal` is [example][channel][step][band], stored with the channel last. */
function convolve(signal: Tensor, layer: LayerShape, weights: Tensor): Tensor {
  const { outChannels, taps, height, inChannels, stride, padding, dilation } = layer;
  const { past, future } = reach(layer);
  const kernel = weights.reshape([outChannels, taps, height, inChannels]).permute([0, 3, 1, 2]);
  const padded = past === future ? signal : signal.pad([0, 0, past - future, 0]);
  return padded.conv2d(kernel, [1, stride], [future, padding], [dilation, 1]);
}
