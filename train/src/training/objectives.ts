// What each of the two networks learns.
import { PLANES } from '../../../src/network/features.ts';
import type { Layer, Model } from '../../../src/network/model.ts';
import { CLASSES, type NetworkOf, type Task } from '../../../src/network/shape.ts';
import { CHUNK_EXAMPLES, EXAMPLE_LABELS } from '../simulation/timing.ts';
import { crossEntropy, Tensor } from '../torch/tensor.ts';
import { contrastLoss } from './contrast.ts';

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

export const probabilitiesOf = (output: Tensor): Tensor => output.reshape([-1, CLASSES]).softmax();

/** Cross-entropy for nobody, one and several. */
function classLoss(output: Tensor, targets: Tensor, examples: number): Tensor {
  const given = targets.reshape([-1, CLASSES]);
  // Where the targets only rule out several, the network's own odds between nobody and one stand.
  const against = given.times(-1).atLeast(0).sumOver([1]);
  const odds = probabilitiesOf(output.detached()).times(Tensor.from(Float32Array.of(1, 1, 0)));
  const wanted = given.atLeast(0).plus(odds.times(against).over(odds.sumOver([1]).atLeast(1e-12)));
  return crossEntropy(output.reshape([-1, CLASSES]), wanted).over(examples * EXAMPLE_LABELS);
}

export const OBJECTIVES: Record<Task, Objective> = {
  overlap: {
    group: 1,
    loss: classLoss,
    modelOf: (network) => ({ task: 'overlap', ...network, ...UNCALIBRATED }),
  },
  speakers: {
    group: CHUNK_EXAMPLES,
    loss: contrastLoss,
    modelOf({ framesPerStep, layers: [first, ...rest] }) {
      // The second plane was silent in training.
      const weights = first.weights.map((weight, index) => (index % PLANES === 0 ? weight : 0));
      return { task: 'speakers', framesPerStep, layers: [{ ...first, weights }, ...rest] };
    },
  },
};
