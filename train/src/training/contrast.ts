// The speaker network's loss. Each crop must pick its talker's other crop, and an overlap those of both its talkers,
// from among the crops of the whole batch.
import { EMBEDDING_SIZE } from '../../../src/network/shape.ts';
import { OVERLAPPING, talkerAt } from '../simulation/line-up.ts';
import { CHUNK_EXAMPLES, EXAMPLE_CROPS, EXAMPLE_STEPS, TALKERS } from '../simulation/timing.ts';
import { crossEntropy, Tensor } from '../torch/tensor.ts';

/** The softmax is over cosines times `scale`, and a talker's other crop must win by `margin` (Wang et al., 2018). */
const CONTRAST = { scale: 20, margin: 0.1, overlapWeight: 0.4 };
const RULED_OUT = 100;

export function contrastLoss(output: Tensor, targets: Tensor, examples: number): Tensor {
  const steps = targets.narrow(1, 0, EXAMPLE_CROPS * EXAMPLE_STEPS).reshape([examples, EXAMPLE_CROPS, -1]);
  const identities = targets.narrow(1, EXAMPLE_CROPS * EXAMPLE_STEPS, TALKERS).read(examples * TALKERS);
  const sums = steps.matmul(output);
  const crops = sums.over(sums.times(sums).sumOver([2]).atLeast(1e-12).sqrt());
  const candidates = crops.narrow(1, 0, TALKERS).reshape([-1, EMBEDDING_SIZE]);
  const { handicaps, wanted } = pairCrops(examples, identities);
  const logits = crops
    .reshape([-1, EMBEDDING_SIZE])
    .matmul(candidates.permute([1, 0]))
    .plus(handicaps, -1)
    .times(CONTRAST.scale);
  return crossEntropy(logits, wanted).over(examples * TALKERS);
}

/** For each crop and each candidate: what is taken off their cosine, and how much the candidate is wanted. */
function pairCrops(examples: number, identities: Float32Array): { handicaps: Tensor; wanted: Tensor } {
  const shape = [examples * EXAMPLE_CROPS, identities.length];
  const [handicaps, wanted] = [0, 1].map(() => new Float32Array(shape[0] * shape[1]));
  const talkers = Array.from({ length: examples * TALKERS }, (_, index) => {
    const example = Math.floor(index / TALKERS);
    const inChunk = example % CHUNK_EXAMPLES;
    return (example - inChunk) * TALKERS + talkerAt(inChunk, index % TALKERS);
  });
  for (let row = 0; row < shape[0]; row++) {
    const [example, crop] = [Math.floor(row / EXAMPLE_CROPS), row % EXAMPLE_CROPS];
    const positions = crop < TALKERS ? [crop] : [OVERLAPPING[crop - TALKERS], OVERLAPPING[crop - TALKERS] + 1];
    const own = positions.map((position) => example * TALKERS + position);
    // Whoever may be the same person is no rival.
    for (const identity of own.map((index) => identities[index])) {
      for (let i = 0; i < identities.length; i++)
        if (identities[i] === identity) handicaps[row * shape[1] + i] = RULED_OUT;
    }
    for (const index of own) {
      const at = row * shape[1] + talkers.findIndex((talker, other) => talker === talkers[index] && other !== index);
      [handicaps[at], wanted[at]] = own.length > 1 ? [0, CONTRAST.overlapWeight / 2] : [CONTRAST.margin, 1];
    }
  }
  return { handicaps: Tensor.from(handicaps, shape), wanted: Tensor.from(wanted, shape) };
}
