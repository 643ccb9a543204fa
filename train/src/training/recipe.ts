import type { Task } from '../../../src/network/shape.ts';
import type { Outline } from '../network/shape.ts';
import type { SimulationSettings } from '../simulation/settings.ts';

/** Everything that decides what a run gives, apart from the audio. */
export interface Recipe {
  task: Task;
  seed: number;
  steps: number;
  /** Examples a step. */
  batch: number;
  /** How often an example is seen, on average. Making one costs more than learning from it. */
  reuse: number;
  /** How many of the latest examples a batch is drawn from. Each takes 470 kB. */
  memory: number;
  rate: number;
  weightDecay: number;
  simulation: SimulationSettings;
  /** They learn side by side from the same batches. */
  learners: LearnerRecipe[];
}

export interface LearnerRecipe {
  name: string;
  outline: Outline;
  /** An earlier learner, whose probabilities make up `share` of this one's targets. */
  teacher?: { name: string; share: number };
}
