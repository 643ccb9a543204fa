import { UsageError } from '../../../src/errors.ts';
import type { Model } from '../../../src/network/model.ts';
import { Random } from '../../../src/random.ts';
import { Network } from '../network/network.ts';
import { Optimiser } from '../network/optimiser.ts';
import { prune } from '../network/prune.ts';
import { shapeOf } from '../network/shape.ts';
import { Tensor } from '../torch/tensor.ts';
import { OBJECTIVES, type Objective, probabilitiesOf } from './objectives.ts';
import type { LearnerRecipe, Recipe } from './recipe.ts';
import type { Batch } from './replay.ts';
import type { Scores } from './validation.ts';

/** Lifts small gradients into the range of half precision. */
const LOSS_SCALE = 4096;
const LOSS_STEPS = 50;

/** One network in training. */
export class Learner {
  readonly name: string;
  readonly teacher: LearnerRecipe['teacher'];
  readonly isPruned: boolean;
  /** The scores of the weights that were written last. */
  best: Scores | undefined;
  readonly #start: Model | undefined;
  readonly #rate: number;
  readonly #network: Network;
  /** The mean of the network over the last steps, which varies less on real recordings than any one of them. */
  readonly #average: Network;
  readonly #objective: Objective;
  readonly #optimiser: Optimiser;
  readonly #weightDecay: number;
  readonly #recentLoss = Tensor.from(Float32Array.of(0));
  #stepsTaken = 0;

  constructor({ name, outline, rate, teacher }: LearnerRecipe, { task, seed, weightDecay }: Recipe, start?: Model) {
    const shape = outline && shapeOf(task, outline);
    const first = start && shape ? prune(start, shape) : (start ?? shape);
    if (!first) throw new UsageError('this recipe starts from weights; give --from');
    this.name = name;
    this.teacher = teacher;
    this.isPruned = Boolean(start && shape);
    this.#start = start;
    this.#objective = OBJECTIVES[task];
    this.#network = new Network(first, new Random(seed));
    this.#average = new Network(first, new Random(seed));
    this.#optimiser = new Optimiser(this.#network);
    this.#rate = rate;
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

  /** Takes one step at `pace` times its rate, and gives the output from before it, for a student to learn from. */
  learn({ size, features, targets }: Batch, step: number, pace: number, lesson?: Tensor): Tensor {
    const { last, variables } = this.#network.forward(features, size, 'learn');
    const labelLoss = this.#objective.loss(last, targets, size);
    const share = this.teacher?.share ?? 0;
    const loss = lesson
      ? labelLoss.times(1 - share).plus(this.#objective.loss(last, probabilitiesOf(lesson), size), share)
      : labelLoss;
    this.#optimiser.update(
      loss.times(LOSS_SCALE).gradient(variables).finite().over(LOSS_SCALE),
      step,
      pace * this.#rate,
      this.#weightDecay,
    );
    const weight = 1 / Math.min(++this.#stepsTaken, LOSS_STEPS);
    this.#recentLoss.assign(this.#recentLoss.times(1 - weight).plus(labelLoss.detached(), weight));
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
    const model = this.#objective.modelOf({ framesPerStep, layers: this.#average.export(features, size) });
    // Tuned weights keep the calibration and the thresholds that they started with.
    return { ...model, ...this.#start, layers: model.layers };
  }
}
