import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { writeAtomically } from '../../../src/batch/publish/output-file.ts';
import { formatClock } from '../../../src/labels/numbers.ts';
import { encodeModel, type Model } from '../../../src/network/model.ts';
import type { Simulator } from '../simulation/simulator.ts';
import { EXAMPLE_SECONDS } from '../simulation/timing.ts';
import { scoped, type Tensor } from '../torch/tensor.ts';
import { restoreCheckpoint, saveCheckpoint } from './checkpoint.ts';
import { Learner } from './learner.ts';
import type { Recipe } from './recipe.ts';
import { Replay } from './replay.ts';
import { describeScores, isBetter, type ValidationSet, validate } from './validation.ts';

/** The rate falls to nothing over this last share of the steps. */
const FALLING_SHARE = 0.6;
/** The exported weights are the mean over this last share of the steps. */
const AVERAGED_SHARE = 0.25;
/** Weights are validated, and written, this many times in a run. */
const VALIDATIONS = 10;
const REPORT_SECONDS = 15;
const SAVE_SECONDS = 45;

export interface Run {
  recipe: Recipe;
  simulator: Simulator;
  /** Where the checkpoint lies, and each learner's weights as `<name>.bin`. */
  folder: string;
  sets: readonly ValidationSet[];
  /** The weights to start from, if any. */
  start?: Model;
}

/** Runs a recipe from its checkpoint, if any. It keeps a tuned overlap network's best weights, and otherwise the latest. */
export async function train({ recipe, simulator, folder, sets, start }: Run): Promise<void> {
  const checkpoint = join(folder, 'checkpoint');
  const learners = recipe.learners.map((learner) => new Learner(learner, recipe, start));
  const done = restoreCheckpoint(checkpoint, recipe, learners);
  const replay = new Replay(simulator, recipe, done + 1);
  const before = start?.task === 'overlap' ? await validate(encodeModel(start), sets) : undefined;
  if (before) console.log(`before: ${describeScores(before, sets)}`);
  const [isReportDue, isSaveDue] = [every(REPORT_SECONDS), every(SAVE_SECONDS)];
  const started = performance.now();

  const keep = async (learner: Learner, weights: Uint8Array, step: number) => {
    const scores = await validate(weights, sets);
    // A smaller network is not held to the scores of the one that it was cut from.
    const bar = learner.isPruned ? undefined : before;
    const isKept = !before || isBetter(scores, sets, learner.best ?? bar, bar);
    if (sets.length > 0)
      console.error(`step ${step}, ${learner.name}: ${describeScores(scores, sets)}${isKept ? '; kept' : ''}`);
    if (!isKept) return;
    learner.best = scores;
    writeAtomically(join(folder, `${learner.name}.bin`), weights);
  };

  for (let step = done + 1; step <= recipe.steps; step++) {
    await replay.advance(step);
    // Lets the threads' finished work come in, and new orders go out.
    await nextTurn();
    const isLast = step === recipe.steps;
    const isValidated = isLast || step % Math.max(20, Math.ceil(recipe.steps / VALIDATIONS)) === 0;
    const exported = scoped(() => {
      const batch = replay.draw(step);
      const lessons = new Map<string | undefined, Tensor>();
      for (const learner of learners) {
        lessons.set(learner.name, learner.learn(batch, step, paceAt(step, recipe), lessons.get(learner.teacher?.name)));
        learner.average(1 / Math.max(1, step - Math.floor((1 - AVERAGED_SHARE) * recipe.steps)));
      }
      return isValidated ? learners.map((learner) => encodeModel(learner.export(batch))) : [];
    });
    for (const [index, weights] of exported.entries()) await keep(learners[index], weights, step);
    if (isValidated || isSaveDue()) saveCheckpoint(checkpoint, recipe, learners, step);
    if (isLast || isReportDue()) report(recipe, learners, step, (performance.now() - started) / 1000 / (step - done));
  }
  for (const { name, best } of before ? learners : []) {
    console.log(
      best ? `after, ${name}.bin: ${describeScores(best, sets)}` : `${name} got no better, so it was not written`,
    );
    if (!best) process.exitCode = 1;
  }
}

/** The share of the full rate. */
const paceAt = (step: number, { warmUp, steps }: Recipe): number =>
  Math.min(1, step / warmUp, (steps + 1 - step) / (FALLING_SHARE * steps));

/** A function that is true once in each period. */
function every(seconds: number): () => boolean {
  let last = performance.now();
  return () => {
    if (performance.now() - last < 1000 * seconds) return false;
    last = performance.now();
    return true;
  };
}

function report({ steps, batch }: Recipe, learners: Learner[], step: number, stepSeconds: number): void {
  const hours = ((step * batch * EXAMPLE_SECONDS) / 3600).toFixed(1);
  const losses = learners.map(({ name, loss }) => `${name} ${loss.toFixed(4)}`).join(', ');
  const left = formatClock((steps - step) * stepSeconds);
  console.error(`step ${step} of ${steps}, ${hours} h heard, ${left} left; loss: ${losses}`);
}
