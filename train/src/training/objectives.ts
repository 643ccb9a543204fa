// What each of the two networks learns.
import { PLANES } from '../../../src/network/features.ts';
import type { Layer, Model } from '../../../src/network/model.ts';
import { CLASSES, EMBEDDING_SIZE, type NetworkOf, type Task } from '../../../src/network/shape.ts';
import { OVERLAPPING, TALKERS, talkerAt } from '../simulation/line-up.ts';
import { CHUNK_EXAMPLES, EXAMPLE_CROPS, EXAMPLE_LABELS } from '../simulation/timing.ts';
import { Tensor } from '../torch/tensor.ts';

export interface Objective {
  /** Examples that only make sense together. */
  group: number;
  /** `output` is [example][step][channel]. */
  loss(output: Tensor, targets: Tensor, examples: number): Tensor;
  modelOf(network: NetworkOf<Layer>): Model;
}

/** What a model has until it is calibrated. */
const UNCALIBRATED = {
  smoothing: 9,
  calibration: { slope: 1, offset: 0 },
  threshold: 0.5,
  presets: { precision: 0.75, recall: 0.25 },
};

/** The softmax is over cosines times `scale`, and a talker's other crop must win by `margin` (Wang et al., 2018). */
const CONTRAST = { scale: 20, margin: 0.1, overlapWeight: 0.4 };

export const probabilitiesOf = (output: Tensor): Tensor => output.reshape([-1, CLASSES]).softmax();

export const OBJECTIVES: Record<Task, Objective> = {
  /** Cross-entropy for nobody, one and several. */
  overlap: {
    group: 1,
    loss(output, targets, examples) {
      const given = targets.reshape([-1, CLASSES]);
      // Where the targets only rule out several, the network's own odds between nobody and one stand.
      const against = given.times(-1).atLeast(0).sumOver([1]);
      const odds = probabilitiesOf(output.detached()).times(Tensor.from(Float32Array.of(1, 1, 0)));
      const wanted = given.atLeast(0).plus(odds.times(against).over(odds.sumOver([1]).atLeast(1e-12)));
      return crossEntropy(output.reshape([-1, CLASSES]), wanted).over(examples * EXAMPLE_LABELS);
    },
    modelOf: (network) => ({ task: 'overlap', ...network, ...UNCALIBRATED }),
  },
  /** Each crop must pick its talker's other crop from the whole batch, and an overlap those of both its talkers. */
  speakers: {
    group: CHUNK_EXAMPLES,
    loss(output, targets, examples) {
      const sums = targets.reshape([examples, EXAMPLE_CROPS, -1]).matmul(output).reshape([-1, EMBEDDING_SIZE]);
      const embeddings = sums.over(sums.times(sums).sumOver([1]).atLeast(1e-12).sqrt());
      const { handicaps, wanted } = pairCrops(examples);
      const logits = embeddings
        .matmul(embeddings.permute([1, 0]))
        .plus(handicaps, -1)
        .times(CONTRAST.scale);
      return crossEntropy(logits, wanted).over(examples * TALKERS);
    },
    modelOf({ framesPerStep, layers: [first, ...rest] }) {
      // The second plane was silent in training.
      const weights = first.weights.map((weight, index) => (index % PLANES === 0 ? weight : 0));
      return { task: 'speakers', framesPerStep, layers: [{ ...first, weights }, ...rest] };
    },
  },
};

const crossEntropy = (logits: Tensor, wanted: Tensor): Tensor => logits.logSoftmax().times(wanted).sum().times(-1);

/** For each crop and each candidate: what is taken off their cosine, and how much the candidate is wanted. */
function pairCrops(examples: number): { handicaps: Tensor; wanted: Tensor } {
  const crops = Array.from({ length: examples * EXAMPLE_CROPS }, (_, index) => {
    const [example, crop] = [Math.floor(index / EXAMPLE_CROPS), index % EXAMPLE_CROPS];
    const positions = crop < TALKERS ? [crop] : [OVERLAPPING[crop - TALKERS], OVERLAPPING[crop - TALKERS] + 1];
    const inChunk = example % CHUNK_EXAMPLES;
    return { example, talkers: positions.map((at) => (example - inChunk) * TALKERS + talkerAt(inChunk, at)) };
  });
  const [handicaps, wanted] = [0, 1].map(() => new Float32Array(crops.length ** 2));
  let at = 0;
  for (const { example, talkers } of crops) {
    for (const candidate of crops) {
      const isSame = talkers.includes(candidate.talkers[0]);
      if (candidate.talkers.length > 1 || (isSame && candidate.example === example)) handicaps[at] = 100;
      else if (isSame && talkers.length > 1) wanted[at] = CONTRAST.overlapWeight / 2;
      else if (isSame) [handicaps[at], wanted[at]] = [CONTRAST.margin, 1];
      at++;
    }
  }
  const square = [crops.length, crops.length];
  return { handicaps: Tensor.from(handicaps, square), wanted: Tensor.from(wanted, square) };
}
