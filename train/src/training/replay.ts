import { Random } from '../../../src/random.ts';
import type { Simulator } from '../simulation/simulator.ts';
import { CHUNK_EXAMPLES, EXAMPLE_FEATURES, EXAMPLE_TARGETS } from '../simulation/timing.ts';
import type { Chunk } from '../simulation/worker.ts';
import { scoped, Tensor } from '../torch/tensor.ts';
import { OBJECTIVES } from './objectives.ts';
import type { Recipe } from './recipe.ts';

export interface Batch {
  size: number;
  features: Tensor;
  targets: Tensor;
}

/**
 * Examples on the device, in two pools: one is dealt out in a shuffled order while the other is filled. A step's batch
 * depends on the recipe and the step's number alone.
 */
export class Replay {
  readonly #recipe: Recipe;
  readonly #poolChunks: number;
  /** Steps that one pool serves. */
  readonly #poolSteps: number;
  readonly #endChunk: number;
  readonly #features: Tensor;
  readonly #targets: Tensor;
  readonly #chunks: AsyncGenerator<Chunk>;
  #nextChunk: number;

  constructor(simulator: Simulator, recipe: Recipe, firstStep: number) {
    const { task, steps, batch, reuse, pool } = recipe;
    this.#recipe = recipe;
    this.#poolChunks = Math.ceil(Math.max(pool, batch) / CHUNK_EXAMPLES);
    const examples = this.#poolChunks * CHUNK_EXAMPLES;
    this.#poolSteps = Math.floor(reuse * Math.floor(examples / batch));
    this.#endChunk = Math.ceil(steps / this.#poolSteps) * this.#poolChunks;
    this.#features = Tensor.empty([2 * examples, EXAMPLE_FEATURES], 'int16');
    this.#targets = Tensor.empty([2 * examples, EXAMPLE_TARGETS[task]], 'float32');
    this.#nextChunk = Math.floor((firstStep - 1) / this.#poolSteps) * this.#poolChunks;
    this.#chunks = simulator.chunks(recipe, this.#nextChunk, this.#endChunk);
  }

  /** Takes in the examples that are due by `step`. */
  async advance(step: number): Promise<void> {
    const due = Math.min((1 + (step - 1) / this.#poolSteps) * this.#poolChunks, this.#endChunk);
    for (; this.#nextChunk < due; this.#nextChunk++) {
      const { features, targets } = (await this.#chunks.next()).value as Chunk;
      const row = (this.#nextChunk % (2 * this.#poolChunks)) * CHUNK_EXAMPLES;
      scoped(() => {
        this.#features.narrow(0, row, CHUNK_EXAMPLES).write(features);
        this.#targets.narrow(0, row, CHUNK_EXAMPLES).write(targets);
      });
    }
  }

  draw(step: number): Batch {
    const { task, seed, batch: size } = this.#recipe;
    const { group } = OBJECTIVES[task];
    const examples = this.#poolChunks * CHUNK_EXAMPLES;
    const [pool, inPool] = [Math.floor((step - 1) / this.#poolSteps), (step - 1) % this.#poolSteps];
    const passSteps = Math.floor(examples / size);
    const order = new Random(seed, pool, Math.floor(inPool / passSteps)).shuffled([...Array(examples / group).keys()]);
    const first = (inPool % passSteps) * size;
    const rows = Tensor.from(
      Int32Array.from(
        { length: size },
        (_, i) => (pool % 2) * examples + group * order[Math.floor((first + i) / group)] + (i % group),
      ),
    );
    return { size, features: this.#features.rows(rows), targets: this.#targets.rows(rows) };
  }
}
