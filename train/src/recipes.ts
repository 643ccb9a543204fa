import type { Outline } from './network/shape.ts';
import { SIMULATION } from './simulation/settings.ts';
import type { Recipe } from './training/recipe.ts';

const FAST: Outline = {
  framesPerStep: 4,
  front: [
    { channels: 16, stride: 2, height: 5 },
    { channels: 32, stride: 2 },
    { channels: 32, stride: 2 },
    { channels: 32, stride: 1 },
    { channels: 48, stride: 2 },
  ],
  width: 80,
  centred: [1, 2, 4, 1, 4],
  causal: [8, 16, 2],
};

const COMMON = { seed: 1, rate: 4e-3, weightDecay: 0.05, simulation: SIMULATION };

export const RECIPES = {
  /** One small network, in about an hour on two cores. */
  quick: { ...COMMON, steps: 8000, batch: 8, reuse: 3, memory: 4000, learners: [{ name: 'quick', outline: FAST }] },
} satisfies Record<string, Recipe>;
