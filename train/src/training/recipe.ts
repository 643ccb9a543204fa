import type { Task } from '../../../src/network/shape.ts';
import type { Outline } from '../network/shape.ts';
import type { SimulationSettings } from '../simulation/settings.ts';

/** Everything that decides what a run gives, apart from the audio. */
export interface Recipe {
  task: Task;
  seed: number;
  steps: number;
  /** Examples per step. */
  batch: number;
  /** How often an example is seen. On a GPU, making one costs more than learning from it. */
  reuse: number;
  /** Examples that are shuffled together. Each takes 1 MB. */
  pool: number;
  /** Steps over which the rate rises. */
  warmUp: number;
  weightDecay: number;
  simulation: SimulationSettings;
  /** The weights to start from: a bundled model's name, or a path. */
  from?: string;
  /** They learn side by side from the same batches. */
  learners: LearnerRecipe[];
}

export interface LearnerRecipe {
  name: string;
  /** A new network's shape. In a run that starts from weights, the narrower shape that they are cut down to, if any. */
  outline?: Outline;
  rate: number;
  /** An earlier learner, whose probabilities make up `share` of this one's targets. */
  teacher?: { name: string; share: number };
}
