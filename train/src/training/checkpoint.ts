import { existsSync, readFileSync } from 'node:fs';
import { deserialize, serialize } from 'node:v8';
import { writeAtomically } from '../../../src/batch/publish/output-file.ts';
import { InputError } from '../../../src/errors.ts';
import type { Learner } from './learner.ts';
import type { Recipe } from './recipe.ts';

const VERSION = 2;

interface Checkpoint {
  version: number;
  recipe: string;
  step: number;
  states: Float32Array[][];
  bests: Learner['best'][];
}

/** A run may be lengthened or shortened when it is resumed, but not otherwise changed. */
const identityOf = (recipe: Recipe) => JSON.stringify({ ...recipe, steps: undefined });

export function saveCheckpoint(path: string, recipe: Recipe, learners: Learner[], step: number): void {
  const states = learners.map(({ state }) => state.map(([tensor, length]) => tensor.read(length)));
  writeAtomically(
    path,
    serialize({
      version: VERSION,
      recipe: identityOf(recipe),
      step,
      states,
      bests: learners.map(({ best }) => best),
    } satisfies Checkpoint),
  );
}

/** Puts the learners where the checkpoint left them, and gives the steps done: 0 if there is no checkpoint. */
export function restoreCheckpoint(path: string, recipe: Recipe, learners: Learner[]): number {
  if (!existsSync(path)) return 0;
  const checkpoint: Checkpoint = deserialize(readFileSync(path));
  if (checkpoint.version !== VERSION || checkpoint.recipe !== identityOf(recipe)) {
    throw new InputError(path, 'this checkpoint is from a run with other settings; choose another output folder');
  }
  for (const [index, learner] of learners.entries()) {
    learner.best = checkpoint.bests[index];
    for (const [part, [tensor]] of learner.state.entries()) tensor.write(checkpoint.states[index][part]);
  }
  return checkpoint.step;
}
