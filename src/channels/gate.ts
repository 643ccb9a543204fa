// A small network that says, from a channel's cues, whether its own talker speaks. train/src/channels fits it.
import { Workspace } from '../kernels/workspace.ts';
import { CUES } from './cues.ts';

/** The gate sees each cue's mean between each two of these frames, counted from the one that it judges. */
const WINDOW_EDGES = [-50, -28, -16, -8, -3, -1, 2, 4, 9, 17, 29];
/** Frames of cues that are needed before a frame, and after it. */
export const [PAST, FUTURE] = [50, 30];
/** Each layer's inputs, and then the outputs: multiples of 12 for the kernel. */
export const WIDTHS = [CUES * (WINDOW_EDGES.length - 1), 36, 12, 12];
/** The outputs in use, as logits: the channel's own talker speaks; two people who share the channel both speak. */
export const Output = { speaks: 0, both: 1 } as const;

/** For each layer, a row of weights for each input, and then a row of biases. */
export type GateWeights = readonly ArrayLike<number>[];

/** Writes the gate's inputs for `count` frames. `cues` begin `PAST` frames before the first. */
export function poolCues(cues: Float32Array, count: number, inputs: Float32Array): void {
  for (let window = 0; window + 1 < WINDOW_EDGES.length; window++) {
    const [from, to] = [(PAST + WINDOW_EDGES[window]) * CUES, (PAST + WINDOW_EDGES[window + 1]) * CUES];
    const scale = CUES / (to - from);
    for (let cue = 0; cue < CUES; cue++) {
      let sum = 0;
      for (let at = from + cue; at < to; at += CUES) sum += cues[at];
      for (let frame = 0; frame < count; frame++) {
        if (frame > 0) sum += cues[to + (frame - 1) * CUES + cue] - cues[from + (frame - 1) * CUES + cue];
        inputs[frame * WIDTHS[0] + window * CUES + cue] = sum * scale;
      }
    }
  }
}

export class Gate {
  readonly #workspace = new Workspace();
  readonly weights: Float32Array[];
  /** The inputs, and then what each layer gives, laid out [frame][width]. */
  readonly values: Float32Array[];

  /** It judges `frames` frames at a time. */
  constructor(weights: GateWeights, frames: number) {
    const workspace = this.#workspace;
    const sizes = [...weights.map(({ length }) => length), ...WIDTHS.map((width) => width * frames)];
    const arrays = sizes
      .map((size) => workspace.reserve(4 * size))
      .map((at, index) => workspace.floats(at, sizes[index]));
    this.weights = arrays.slice(0, weights.length);
    this.values = arrays.slice(weights.length);
    for (const [layer, values] of weights.entries()) this.weights[layer].set(values);
  }

  /** Runs the layers on `values[0]`, and gives the last one's outputs. */
  run(): Float32Array {
    for (const [layer, weights] of this.weights.entries()) {
      const [inputs, outputs] = [this.values[layer], this.values[layer + 1]];
      const [inner, width] = [WIDTHS[layer], WIDTHS[layer + 1]];
      if (layer > 0) for (let at = 0; at < inputs.length; at++) inputs[at] = Math.max(0, inputs[at]);
      const biases = weights.subarray(-width);
      for (let at = 0; at < outputs.length; at += width) outputs.set(biases, at);
      const rows = outputs.length / width;
      this.#workspace.kernels.multiplyAdd(
        outputs.byteOffset,
        inputs.byteOffset,
        inner,
        1,
        weights.byteOffset,
        rows,
        inner,
        width,
      );
    }
    return this.values[this.weights.length];
  }
}
