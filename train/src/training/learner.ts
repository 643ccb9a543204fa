import type { Model } from '../../../src/network/model.ts';
import { Random } from '../../../src/random.ts';
import { Network } from '../network/network.ts';
import { Optimiser } from '../network/optimiser.ts';
import { shapeOf } from '../network/shape.ts';
import { Tensor } from '../torch/tensor.ts';
import { OBJECTIVES, type Objective, probabilitiesOf } from './objectives.ts';
import type { LearnerRecipe, Recipe } from './recipe.ts';
import type { Batch } from './replay.ts';

/** Lifts small gradients into the range of half precision. */
const LOSS_SCALE = 4096;
const LOSS_DECAY = 0.98;

/** One network in training. */
export class Learner {
  readonly name: string;
  readonly teacher: LearnerRecipe['teacher'];
  readonly #network: Network;
  /** The mean of the network over the last steps, which varies less on real recordings than any one of them. */
  readonly #average: Network;
  readonly #objective: Objective;
  readonly #optimiser: Optimiser;
  readonly #weightDecay: number;
  readonly #recentLoss = Tensor.from(Float32Array.of(1));

  constructor({ name, outline, teacher }: LearnerRecipe, { task, seed, weightDecay }: Recipe) {
    this.#objective = OBJECTIVES[task];
    this.name = name;
    this.teacher = teacher;
    this.#network = new Network(shapeOf(task, outline), new Random(seed));
    this.#average = new Network(shapeOf(task, outline), new Random(seed));
    this.#optimiser = new Optimiser(this.#network);
    this.#weightDecay = weightDecay;
  }

  /** Everything that changes in training, with its length. */
  get state(): [Tensor, number][] {
    const { parameterCount, statisticCount } = this.#network;
    const networks = [this.#network, this.#average];
    const perParameter = [...networks.map(({ parameters }) => parameters), this.#optimiser.mean, this.#optimiser.power];
    return [
      ...perParameter.map((tensor): [Tensor, number] => [tensor, parameterCount]),
      ...networks.map(({ statistics }): [Tensor, number] => [statistics, statisticCount]),
    ];
  }

  /** The loss against the simulator's labels over the last fifty steps or so. */
  get loss(): number {
    return this.#recentLoss.read(1)[0];
  }

  /** Takes one step, and gives the output from before it, for a student to learn from. */
  learn({ size, features, targets }: Batch, step: number, rate: number, lesson?: Tensor): Tensor {
    const { last, variables } = this.#network.forward(features, size, 'learn');
    const labelLoss = this.#objective.loss(last, targets, size);
    const share = this.teacher?.share ?? 0;
    const loss = lesson
      ? labelLoss.times(1 - share).plus(this.#objective.loss(last, probabilitiesOf(lesson), size), share)
      : labelLoss;
    this.#optimiser.update(
      loss.times(LOSS_SCALE).gradient(variables).finite().over(LOSS_SCALE),
      step,
      rate,
      this.#weightDecay,
    );
    this.#recentLoss.assign(this.#recentLoss.times(LOSS_DECAY).plus(labelLoss.detached(), 1 - LOSS_DECAY));
    return last.detached();
  }

  /** Moves the average `share` of the way to the network as it is now. */
  average(share: number): void {
    for (const part of ['parameters', 'statistics'] as const) {
      this.#average[part].assign(this.#average[part].times(1 - share).plus(this.#network[part], share));
    }
  }

  export({ features, size }: Batch): Model {
    const { framesPerStep } = this.#average.shape;
    return this.#objective.modelOf({ framesPerStep, layers: this.#average.export(features, size) });
  }
}
