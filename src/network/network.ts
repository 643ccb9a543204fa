import type { Workspace } from '../kernels/workspace.ts';
import { BANDS } from './features.ts';
import type { StoredLayer } from './model.ts';
import { outputBands, reach } from './shape.ts';
import { planSignals } from './signals.ts';

/** Steps of logits, valid until the network next runs. */
export interface Logits {
  integers: Int16Array;
  /** Integers per step, of which the first are the last layer's channels. */
  stride: number;
  /** The value that 1 stands for. */
  unit: number;
}

/** The layers, in kernels. Each waits for a block of steps, which is fastest, until `drain` or `flush`. */
export class Network {
  readonly #workspace: Workspace;
  readonly #network: number;
  readonly #stride: number;
  readonly #unit: number;

  /** `add` will be given at most `batchFrames` at once. */
  constructor(workspace: Workspace, layers: readonly StoredLayer[], batchFrames: number) {
    const { kernels } = workspace;
    const plan = planSignals(layers);
    const signals = plan.map(({ unit, floor, ceiling }) => kernels.createSignal(unit, floor, ceiling));
    const [integers, scales, biases] = (['integers', 'scales', 'bias'] as const).map((field) =>
      workspace.reserve(Math.max(...layers.map((layer) => layer[field].byteLength))),
    );
    this.#workspace = workspace;
    this.#network = kernels.createNetwork();
    let bands = BANDS;
    for (const [index, layer] of layers.entries()) {
      const handle = this.#addLayer(layer, bands);
      workspace.shorts(integers, layer.integers.length).set(layer.integers);
      workspace.floats(scales, layer.outChannels).set(layer.scales);
      workspace.floats(biases, layer.outChannels).set(layer.bias);
      kernels.setLayerWeights(handle, integers, scales, biases, signals[index], signals[index + 1]);
      bands = outputBands(layer, bands);
    }
    this.#stride = kernels.closeNetwork(this.#network, batchFrames);
    this.#unit = plan[layers.length].unit;
  }

  /** Takes the frames of features at this address. */
  add(frames: number, count: number): Logits {
    this.#workspace.kernels.addNetworkFrames(this.#network, frames, count);
    return this.#takeLogits();
  }

  /** Every step whose input is there. */
  drain(): Logits {
    this.#workspace.kernels.drainNetwork(this.#network);
    return this.#takeLogits();
  }

  /** The remaining steps. The next frame starts a new recording. */
  flush(): Logits {
    this.#workspace.kernels.flushNetwork(this.#network);
    return this.#takeLogits();
  }

  #addLayer(layer: StoredLayer, bands: number): number {
    const { inChannels, outChannels, height, stride, padding, taps, dilation, residual } = layer;
    const { past, future } = reach(layer);
    const sizes = [bands, inChannels, outputBands(layer, bands), outChannels, height, stride, padding] as const;
    return this.#workspace.kernels.addLayer(this.#network, ...sizes, taps, dilation, past, future, residual);
  }

  #takeLogits(): Logits {
    const { kernels } = this.#workspace;
    const length = kernels.countLogitSteps(this.#network) * this.#stride;
    const integers = this.#workspace.shorts(kernels.takeLogits(this.#network), length);
    return { integers, stride: this.#stride, unit: this.#unit };
  }
}
