import { reserve } from '../memory';
import { Layer } from './layer';
import { Shape } from './shape';
import { StepQueue } from './steps';

/** A band's two planes in one frame. */
const PAIR_BYTES: usize = 4;

/** The layers in a chain, from frames of features to logits. Each waits for a block of steps until it is drained. */
export class Network {
  private readonly layers: Layer[] = [];
  private output: StepQueue | null = null;
  private scratch: usize = 0;
  private framesInStep: usize = 0;

  /** Steps of [channel] that the caller has yet to drop. */
  get logits(): StepQueue {
    return this.output as StepQueue;
  }

  addLayer(shape: Shape): Layer {
    const count = this.layers.length;
    const layer = new Layer(shape, count > 0 ? this.layers[count - 1].blockSteps : 1);
    this.layers.push(layer);
    return layer;
  }

  /** Ends the chain. The caller will take the logits at least once in `batchFrames` frames. */
  close(batchFrames: usize): void {
    let scratchBytes: usize = 0,
      heldSteps = batchFrames;
    for (let index = 0; index < this.layers.length; index++) {
      const layer = this.layers[index];
      scratchBytes = max(scratchBytes, layer.scratchBytes);
      heldSteps += layer.blockSteps + layer.shape.future;
    }
    this.scratch = reserve(scratchBytes);
    this.output = new StepQueue(1, this.layers[this.layers.length - 1].shape.paddedChannels, 0, heldSteps, 0);
  }

  addFrames(frames: usize, count: i32): void {
    const bands = this.layers[0].shape.inBands;
    for (; count > 0; count--, frames += bands * PAIR_BYTES) this.addFrame(frames);
  }

  /** Works out every step whose input is there. */
  drain(): void {
    for (let index = 0; index < this.layers.length; index++) this.runFrom(index, true);
  }

  /** Works out the remaining steps, and gets ready for another recording. */
  flush(): void {
    while (this.framesInStep > 0) this.addFrame(0);
    for (let index = 0; index < this.layers.length; index++) {
      this.layers[index].end();
      this.runFrom(index, true);
      this.layers[index].begin();
    }
  }

  /** Halves a frame, or zeros if its address is 0, into its channels of the step that is being filled. */
  private addFrame(frame: usize): void {
    const first = this.layers[0],
      bandBytes = first.shape.inChannels * 2;
    let target = first.input.claim(1) + this.framesInStep * PAIR_BYTES;
    for (let at: usize = 0, end = first.shape.inBands * PAIR_BYTES; at < end; at += 16, target += 4 * bandBytes) {
      const pairs = frame ? i16x8.shr_s(v128.load(frame + at), 1) : i16x8.splat(0);
      v128.store32_lane(target, pairs, 0);
      v128.store32_lane(target + bandBytes, pairs, 1);
      v128.store32_lane(target + 2 * bandBytes, pairs, 2);
      v128.store32_lane(target + 3 * bandBytes, pairs, 3);
    }
    if (++this.framesInStep * PAIR_BYTES < bandBytes) return;
    this.framesInStep = 0;
    first.input.commit(1);
    this.runFrom(0, false);
  }

  /** Runs a layer on its whole blocks, and on the rest if `draining`, and later layers on the blocks that this fills. */
  private runFrom(index: i32, draining: bool): void {
    const layer = this.layers[index];
    const isLast = index === this.layers.length - 1;
    while (layer.ready >= (draining ? 1 : layer.blockSteps)) {
      layer.run(min(layer.ready, layer.blockSteps), isLast ? this.logits : this.layers[index + 1].input, this.scratch);
      if (!isLast) this.runFrom(index + 1, false);
    }
  }
}
