import type { Workspace } from '../kernels/workspace.ts';
import { HOP, SAMPLE_RATE } from './features.ts';
import type { StoredModel } from './model.ts';
import { type Logits, Network } from './network.ts';
import { EMBEDDING_SIZE } from './shape.ts';

/** A block is a whole fraction of a second, so that the pieces of a long recording share one grid. */
export const BLOCK_SECONDS = 0.2;

/** Gets a block's embedding, which the next overwrites. The sum over a stretch points the way of that stretch's voice. */
export type EmbeddingConsumer = (block: Float32Array) => void;

/** The speaker network, with its steps added up in blocks. */
export class Embedder {
  consume: EmbeddingConsumer | undefined;
  readonly #network: Network;
  readonly #blockSteps: number;
  readonly #sum = new Float32Array(EMBEDDING_SIZE);
  #steps = 0;

  constructor(workspace: Workspace, { layers, framesPerStep }: StoredModel<'speakers'>, batchFrames: number) {
    this.#network = new Network(workspace, layers, batchFrames);
    this.#blockSteps = Math.round((BLOCK_SECONDS * SAMPLE_RATE) / (HOP * framesPerStep));
  }

  add(frames: number, count: number): void {
    this.#pool(this.#network.add(frames, count));
  }

  drain(): void {
    this.#pool(this.#network.drain());
  }

  flush(): void {
    this.#pool(this.#network.flush());
    if (this.#steps > 0) this.#endBlock();
  }

  #pool({ integers, stride }: Logits): void {
    const sum = this.#sum;
    for (let step = 0; step < integers.length; step += stride) {
      for (let i = 0; i < EMBEDDING_SIZE; i++) sum[i] += integers[step + i];
      if (++this.#steps === this.#blockSteps) this.#endBlock();
    }
  }

  #endBlock(): void {
    this.consume?.(this.#sum);
    this.#sum.fill(0);
    this.#steps = 0;
  }
}
