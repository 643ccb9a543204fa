import type { Workspace } from '../../kernels/workspace.ts';
import { blockSteps, Convolution, scratchBytes } from './convolution.ts';
import { BANDS, PLANES } from './features.ts';
import type { StoredModel } from './model.ts';
import { packWeights, paddedChannels, planSignals } from './quantise.ts';
import { bandCounts, reach } from './shape.ts';
import { StepQueue } from './steps.ts';

/** Gets a step's logits as the integers from `offset` on, and the value that 1 stands for. */
export type LogitConsumer = (logits: Int16Array, offset: number, unit: number) => void;

/** The layers in a chain, from feature frames to logits. Work waits until a block has gathered or `drain` is called. */
export class Network {
  readonly #workspace: Workspace;
  readonly #consume: LogitConsumer;
  readonly #framesPerStep: number;
  readonly #layers: Convolution[];
  readonly #features: StepQueue;
  readonly #logits: StepQueue;
  readonly #logitUnit: number;
  readonly #zeroFrame: number;
  #framesInStep = 0;

  constructor(workspace: Workspace, { layers, framesPerStep }: StoredModel, consume: LogitConsumer) {
    this.#workspace = workspace;
    this.#consume = consume;
    this.#framesPerStep = framesPerStep;
    const bands = bandCounts(layers);
    const signals = planSignals(layers);
    const blocks = layers.map((layer, i) => blockSteps(layer, bands[i]));
    const scratch = workspace.reserve(
      Math.max(...layers.map((layer, i) => Math.max(scratchBytes(layer, bands[i]), layer.integers.byteLength))),
    );

    const queues = layers.map((layer, i) => {
      const { past, future } = reach(layer);
      // What the kernel spans, a block that is nearly ready, and then the writer's block or the closing zeros.
      const capacity = past + future + blocks[i] + Math.max(blocks[i - 1] ?? 1, future);
      const { inChannels: channels, padding } = layer;
      return new StepQueue(workspace, { bands: bands[i], channels, padding, capacity, overrun: 2 * layer.dilation });
    });
    const last = layers.length - 1;
    const channels = paddedChannels(layers[last]);
    this.#features = queues[0];
    this.#logits = new StepQueue(workspace, { bands: 1, channels, padding: 0, capacity: blocks[last], overrun: 0 });
    this.#logitUnit = signals[last + 1].unit;
    this.#zeroFrame = workspace.reserve(BANDS * PLANES * 2);

    this.#layers = layers.map((shape, i) => {
      const [input, output] = [signals[i], signals[i + 1]];
      return new Convolution(workspace, {
        shape,
        inputBands: bands[i],
        weights: packWeights(workspace, shape, { input, output, bands: bands[i + 1], staging: scratch }),
        signal: output,
        input: queues[i],
        output: queues[i + 1] ?? this.#logits,
        scratch,
      });
    });
    for (const layer of this.#layers) layer.begin();
  }

  /** Takes the frame of features at this address. */
  addFrame(planes: number): void {
    const place = this.#features.claim(1) + this.#framesInStep * PLANES * 2;
    this.#workspace.kernels.stackFrame(planes, BANDS, place, this.#framesPerStep * PLANES * 2);
    if (++this.#framesInStep < this.#framesPerStep) return;
    this.#framesInStep = 0;
    this.#features.commit(1);
    this.#runBlocks(0);
  }

  /** Gives out every step whose input is there. */
  drain(): void {
    for (let index = 0; index < this.#layers.length; index++) this.#runRest(index);
  }

  /** Gives out the remaining steps. The next frame starts a new recording. */
  flush(): void {
    while (this.#framesInStep > 0) this.addFrame(this.#zeroFrame);
    for (const [index, layer] of this.#layers.entries()) {
      layer.end();
      this.#runBlocks(index);
      this.#runRest(index);
      layer.begin();
    }
  }

  #runBlocks(index: number): void {
    const layer = this.#layers[index];
    while (layer.ready >= layer.blockSteps) this.#run(index, layer.blockSteps);
  }

  #runRest(index: number): void {
    const { ready } = this.#layers[index];
    if (ready > 0) this.#run(index, ready);
  }

  #run(index: number, steps: number): void {
    this.#layers[index].run(steps);
    if (index + 1 < this.#layers.length) this.#runBlocks(index + 1);
    else this.#giveLogits();
  }

  #giveLogits(): void {
    const { front, length, stepBytes } = this.#logits;
    const logits = this.#workspace.shorts(front, (length * stepBytes) / 2);
    for (let offset = 0; offset < logits.length; offset += stepBytes / 2)
      this.#consume(logits, offset, this.#logitUnit);
    this.#logits.drop(length);
  }
}
