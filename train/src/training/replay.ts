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

/** Steps' worth of examples that are made before the first step. */
const HEAD_START = 16;

/** The latest examples, kept on the device. A step's batch depends on the recipe and the step's number alone. */
export class Replay {
  readonly #recipe: Recipe;
  readonly #capacity: number;
  readonly #features: Tensor;
  readonly #targets: Tensor;
  readonly #chunks: AsyncGenerator<Chunk>;
  #nextChunk: number;

  constructor(simulator: Simulator, recipe: Recipe, firstStep: number) {
    this.#recipe = recipe;
    const end = this.#chunksAt(recipe.steps);
    this.#capacity = Math.min(Math.ceil(Math.max(recipe.memory, recipe.batch) / CHUNK_EXAMPLES), end);
    this.#features = Tensor.empty([this.#capacity * CHUNK_EXAMPLES, EXAMPLE_FEATURES], 'int16');
    this.#targets = Tensor.empty([this.#capacity * CHUNK_EXAMPLES, EXAMPLE_TARGETS[recipe.task]], 'float32');
    this.#nextChunk = Math.max(0, this.#chunksAt(firstStep) - this.#capacity);
    this.#chunks = simulator.chunks(recipe, this.#nextChunk, end);
  }

  /** Takes in the examples that are due by `step`. */
  async advance(step: number): Promise<void> {
    for (; this.#nextChunk < this.#chunksAt(step); this.#nextChunk++) {
      const { features, targets } = (await this.#chunks.next()).value as Chunk;
      const row = (this.#nextChunk % this.#capacity) * CHUNK_EXAMPLES;
      scoped(() => {
        this.#features.narrow(0, row, CHUNK_EXAMPLES).write(features);
        this.#targets.narrow(0, row, CHUNK_EXAMPLES).write(targets);
      });
    }
  }

  draw(step: number): Batch {
    const { task, seed, batch: size } = this.#recipe;
    const random = new Random(seed, step);
    // Only the later half of what has been made, or the first examples would be seen far more often than the rest.
    const window = Math.min(Math.ceil(this.#nextChunk / 2), this.#capacity) * CHUNK_EXAMPLES;
    const { group } = OBJECTIVES[task];
    const starts = new Set<number>();
    while (starts.size * group < size) {
      const newest = this.#nextChunk * CHUNK_EXAMPLES - group;
      starts.add((newest - group * random.below(window / group)) % (this.#capacity * CHUNK_EXAMPLES));
    }
    const rows = Tensor.from(
      Int32Array.from([...starts].flatMap((start) => Array.from({ length: group }, (_, i) => start + i))),
    );
    return { size, features: this.#features.rows(rows), targets: this.#targets.rows(rows) };
  }

  #chunksAt(step: number): number {
    const { batch, reuse } = this.#recipe;
    return Math.ceil(((HEAD_START + step / reuse) * batch) / CHUNK_EXAMPLES);
  }
}
