import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { writeAtomically } from '../../../src/batch/publish/output-file.ts';
import { formatClock } from '../../../src/labels/numbers.ts';
import { encodeModel } from '../../../src/network/model.ts';
import type { Simulator } from '../simulation/simulator.ts';
import { EXAMPLE_SECONDS } from '../simulation/timing.ts';
import { scoped, type Tensor } from '../torch/tensor.ts';
import { restoreCheckpoint, saveCheckpoint } from './checkpoint.ts';
import { Learner } from './learner.ts';
import type { Recipe } from './recipe.ts';
import { Replay } from './replay.ts';

const WARM_UP_STEPS = 150;
/** The rate falls to nothing over this last share of the steps. */
const FALLING_SHARE = 0.6;
/** The exported weights are the mean over this last share of the steps. */
const AVERAGED_SHARE = 0.25;
const REPORT_SECONDS = 15;
const SAVE_SECONDS = 45;

/** Runs a recipe from its checkpoint in `folder`, if any, and keeps each learner's weights there as `<name>.bin`. */
export async function train(recipe: Recipe, simulator: Simulator, folder: string): Promise<void> {
  const checkpoint = join(folder, 'checkpoint');
  const learners = recipe.learners.map((learner) => new Learner(learner, recipe));
  const done = restoreCheckpoint(checkpoint, recipe, learners);
  const replay = new Replay(simulator, recipe, done + 1);
  const [isReportDue, isSaveDue] = [every(REPORT_SECONDS), every(SAVE_SECONDS)];
  const started = performance.now();

  for (let step = done + 1; step <= recipe.steps; step++) {
    await replay.advance(step);
    // Lets the threads' finished work come in, and new orders go out.
    await nextTurn();
    const isLast = step === recipe.steps;
    scoped(() => {
      const batch = replay.draw(step);
      const lessons = new Map<string | undefined, Tensor>();
      for (const learner of learners) {
        lessons.set(learner.name, learner.learn(batch, step, rateAt(step, recipe), lessons.get(learner.teacher?.name)));
        learner.average(1 / Math.max(1, step - Math.floor((1 - AVERAGED_SHARE) * recipe.steps)));
      }
      if (!(isLast || isSaveDue())) return;
      for (const learner of learners)
        writeAtomically(join(folder, `${learner.name}.bin`), encodeModel(learner.export(batch)));
      saveCheckpoint(checkpoint, recipe, learners, step);
    });
    if (isLast || isReportDue()) report(recipe, learners, step, (performance.now() - started) / 1000 / (step - done));
  }
}

function rateAt(step: number, { rate, steps }: Recipe): number {
  return rate * Math.min(1, step / WARM_UP_STEPS, (steps + 1 - step) / (FALLING_SHARE * steps));
}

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
