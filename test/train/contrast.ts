// Prints the speaker loss of one chunk. In `rival` and `same`, each talker points along an axis of their own, but 7 sounds
// like 0: as another person, and as one who may be the same. `learning` is a new network's loss, step by step, on noise.
import { Random } from '../../src/random.ts';
import { RECIPES } from '../../train/src/recipes.ts';
import { OVERLAPPING, talkerAt } from '../../train/src/simulation/line-up.ts';
import {
  EXAMPLE_CROPS,
  EXAMPLE_FEATURES,
  EXAMPLE_STEPS,
  EXAMPLE_TARGETS,
  TALKERS,
} from '../../train/src/simulation/timing.ts';
import { scoped, Tensor } from '../../train/src/torch/tensor.ts';
import { contrastLoss } from '../../train/src/training/contrast.ts';
import { Learner } from '../../train/src/training/learner.ts';

function chunkWith(identityOfSeven) {
  const output = new Float32Array(16 * EXAMPLE_STEPS * 64);
  const targets = new Float32Array(16 * EXAMPLE_TARGETS.speakers);
  for (let example = 0; example < 16; example++) {
    const own = targets.subarray(example * EXAMPLE_TARGETS.speakers);
    for (let step = 0; step < TALKERS; step++) {
      const talker = talkerAt(example, step);
      output[(example * EXAMPLE_STEPS + step) * 64 + (talker === 7 ? 0 : talker)] = 3;
      own[step * EXAMPLE_STEPS + step] = 1;
      own[EXAMPLE_CROPS * EXAMPLE_STEPS + step] = talker === 7 ? identityOfSeven : talker;
    }
    for (const [index, step] of OVERLAPPING.entries()) own.set([1, 1], (TALKERS + index) * EXAMPLE_STEPS + step);
  }
  return [Tensor.from(output, [16, EXAMPLE_STEPS, 64]), Tensor.from(targets, [16, EXAMPLE_TARGETS.speakers])];
}

const [rival, same] = [7, 0].map((identity) => contrastLoss(...chunkWith(identity), 16).read(1)[0]);

const random = new Random(1);
const noise = new Int16Array(16 * EXAMPLE_FEATURES).map(() => random.uniform(-1000, 1000));
const batch = { size: 16, features: Tensor.from(noise), targets: chunkWith(7)[1] };
const learner = new Learner(RECIPES.speakers.learners[0], RECIPES.speakers);
const learning = [1, 2, 3, 4, 5].map((step) =>
  scoped(() => contrastLoss(learner.learn(batch, step, 1), batch.targets, 16).read(1)[0]),
);

console.log(JSON.stringify({ rival, same, learning }));
