// Prints the numbers of the examples in each step's batch, from the step that is given.
import { CHUNK_EXAMPLES, EXAMPLE_FEATURES, EXAMPLE_TARGETS } from '../../train/src/simulation/timing.ts';
import { Replay } from '../../train/src/training/replay.ts';

const recipe = { task: 'overlap', seed: 1, steps: 24, batch: 8, reuse: 2, pool: 32 };
const size = EXAMPLE_TARGETS.overlap;
const simulator = {
  async *chunks(_, first, end) {
    for (let chunk = first; chunk < end; chunk++) {
      const targets = new Float32Array(CHUNK_EXAMPLES * size).map(
        (_, at) => chunk * CHUNK_EXAMPLES + Math.floor(at / size),
      );
      yield { features: new Int16Array(CHUNK_EXAMPLES * EXAMPLE_FEATURES), targets };
    }
  },
};

const firstStep = Number(process.argv[2]);
const replay = new Replay(simulator, recipe, firstStep);
const batches = [];
for (let step = firstStep; step <= recipe.steps; step++) {
  await replay.advance(step);
  const targets = replay.draw(step).targets.read(recipe.batch * size);
  batches.push([...targets.filter((_, at) => at % size === 0)]);
}
console.log(JSON.stringify(batches));
