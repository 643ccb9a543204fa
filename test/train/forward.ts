// Run in a process that can load libtorch: exports a briefly trained network, and prints its own overlap scores.
import { readFileSync, writeFileSync } from 'node:fs';
import { extractFeatures } from '../../src/network/clip-features.ts';
import { encodeModel } from '../../src/network/model.ts';
import { Random } from '../../src/random.ts';
import { Network } from '../../train/src/network/network.ts';
import { Optimiser } from '../../train/src/network/optimiser.ts';
import { shapeOf } from '../../train/src/network/shape.ts';
import { RECIPES } from '../../train/src/recipes.ts';
import { Tensor } from '../../train/src/torch/tensor.ts';

const [audio, weights] = process.argv.slice(2);
const samples = new Float32Array(new Uint8Array(readFileSync(audio)).buffer);
const frames = samples.length / 320;
const features = Tensor.from(extractFeatures(samples));
const shape = shapeOf('overlap', RECIPES.quick.learners[0].outline);
const network = new Network(shape, new Random(1));

// A few steps move every scale, shift, mean and variance off its start, so that folding them is put to the test.
const optimiser = new Optimiser(network);
const targets = Float32Array.from({ length: 3 * frames }, (_, i) => Number(i % 3 === (i < frames ? 1 : 2)));
for (let step = 1; step <= 4; step++) {
  const { last: logits, variables } = network.forward(features, 1, 'learn');
  const loss = logits
    .logSoftmax()
    .times(Tensor.from(targets, [1, frames, 3]))
    .sum()
    .over(-frames);
  optimiser.update(loss.gradient(variables), step, 0.01, 0);
}

const unsmoothed = {
  task: 'overlap',
  smoothing: 1,
  calibration: { slope: 1, offset: 0 },
  threshold: 0.5,
  presets: { precision: 0.5, recall: 0.5 },
};
writeFileSync(weights, encodeModel({ ...shape, layers: network.export(features, 1), ...unsmoothed }));
const probabilities = network
  .forward(features, 1, 'infer')
  .last.softmax()
  .read(3 * frames);
console.log(JSON.stringify([...probabilities.filter((_, i) => i % 3 === 2)]));
