import { splitRows } from '../../../src/dsp/arrays.ts';
import { BANDS, FEATURE_SCALE, PLANES } from '../../../src/network/features.ts';
import type { Layer } from '../../../src/network/model.ts';
import { kernelSize, type LayerShape, type NetworkOf, reach } from '../../../src/network/shape.ts';
import type { Random } from '../../../src/random.ts';
import { QUICKEST, scoped, Tensor } from '../torch/tensor.ts';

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
  /** [example][step][channel] */
  last: Tensor;
  /** Every layer's output. */
  outputs: Tensor[];
  /** The parameters as the pass used them, in their order. */
  variables: Tensor[];
}

/** A stretch of the parameters. A hidden layer's weights are a matrix, with a row for each output channel. */
interface Part {
  offset: number;
  length: number;
  rows?: number;
}

/**
 * A network in its trainable form. A new one has a batch norm after each convolution, which export folds in. One that
 * starts from trained layers needs none: each row of its weights starts at unit length, times a scale.
 */
export class Network {
  readonly shape: NetworkOf<LayerShape>;
  readonly parameterCount: number;
  readonly statisticCount: number;
  readonly parameters: Tensor;
  /** The batch norms' running means and variances. */
  readonly statistics: Tensor;
  /** All the parameters, in order. */
  readonly parts: Part[] = [];
  readonly #offsets: Offsets[] = [];
  readonly #isNew: boolean;

  constructor(start: NetworkOf<LayerShape | Layer>, random: Random) {
    this.shape = start;
    this.#isNew = !('weights' in start.layers[0]);
    const parameters: number[] = [];
    const statistics: number[] = [];
    const append = (vector: number[], length: number, value: (index: number) => number, rows?: number) => {
      if (vector === parameters) this.parts.push({ offset: vector.length, length, rows });
      for (let i = 0; i < length; i++) vector.push(value(i));
      return vector.length - length;
    };
    for (const layer of start.layers) {
      const [count, size, isLast] = [layer.outChannels, kernelSize(layer), layer === start.layers.at(-1)];
      const trained = 'weights' in layer ? layer : undefined;
      const lengths = splitRows(trained?.weights ?? new Float32Array(), size).map((row) => Math.hypot(...row) || 1);
      const weight = (i: number) =>
        trained ? trained.weights[i] / lengths[Math.floor(i / size)] : random.normal(0, size ** -0.5);
      this.#offsets.push({
        weights: append(parameters, count * size, weight, isLast ? undefined : count),
        // A residual layer starts small, so that a deep stack starts near the identity, and the logits near zero.
        scale: append(parameters, count, (out) => lengths[out] ?? (layer.residual || isLast ? 0.3 : 1)),
        shift: append(parameters, count, (out) => trained?.bias[out] ?? 0),
        mean: append(statistics, count, () => 0),
        variance: append(statistics, count, () => 1 - NORM_EPSILON),
      });
    }
    this.parameterCount = parameters.length;
    this.statisticCount = statistics.length;
    this.parameters = Tensor.from(Float32Array.from(parameters));
    this.statistics = Tensor.from(Float32Array.from(statistics));
  }

  /** `features` is [example][10 ms frame][band][plane], as the detector's feature stage gives them. */
  forward(features: Tensor, examples: number, mode: 'learn' | 'infer'): Pass {
    const { framesPerStep, layers } = this.shape;
    const precision = mode === 'learn' ? QUICKEST : 'float32';
    const variables: Tensor[] = [];
    const outputs: Tensor[] = [];
    const parameter = (offset: number, count: number) => {
      const values = this.parameters.narrow(0, offset, count);
      variables.push(mode === 'learn' ? values.variable() : values);
      return variables[variables.length - 1];
    };

    let signal = features
      .reshape([examples, -1, framesPerStep, BANDS, PLANES])
      .permute([0, 3, 1, 2, 4])
      .reshape([examples, BANDS, -1, framesPerStep * PLANES])
      .as(precision)
      .over(FEATURE_SCALE)
      .permute([0, 3, 1, 2]);
    for (const [index, layer] of layers.entries()) {
      const at = this.#offsets[index];
      const count = layer.outChannels;
      const weights = parameter(at.weights, count * kernelSize(layer)).reshape([count, -1]);
      const [scale, shift] = [parameter(at.scale, count), parameter(at.shift, count)];
      const isLast = index === layers.length - 1;
      let sums: Tensor;
      // The last layer's output must not depend on the batch.
      if (this.#isNew && !isLast) {
        const running = [at.mean, at.variance].map((offset) => this.statistics.narrow(0, offset, count));
        const momentum = mode === 'learn' ? NORM_MOMENTUM : 0;
        sums = convolve(signal, layer, weights.as(precision)).batchNorm(
          [scale, shift, ...running],
          momentum,
          NORM_EPSILON,
        );
      } else {
        sums = convolve(signal, layer, weights.times(scale.reshape([count, 1])).as(precision), shift.as(precision));
      }
      if (isLast) signal = sums;
      else signal = layer.residual ? signal.plus(sums.reluInPlace()) : sums.reluInPlace();
      outputs.push(signal);
    }
    const last = signal
      .as('float32')
      .permute([0, 2, 3, 1])
      .reshape([examples, -1, layers[layers.length - 1].outChannels]);
    return { last, outputs, variables };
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

/** `signal` is [example][channel][band][step], stored with the channel last. Processors unroll along the last axis. */
function convolve(signal: Tensor, layer: LayerShape, weights: Tensor, bias?: Tensor): Tensor {
  const { outChannels, taps, height, inChannels, stride, padding, dilation } = layer;
  const { past, future } = reach(layer);
  const kernel = weights.reshape([outChannels, taps, height, inChannels]).permute([0, 3, 2, 1]);
  const padded = past === future ? signal : signal.pad([past - future, 0]);
  return padded.conv2d(kernel, bias, [stride, 1], [padding, future], [1, dilation]);
}
