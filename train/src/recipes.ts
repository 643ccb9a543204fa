import type { Outline } from './network/shape.ts';
import { SIMULATION } from './simulation/settings.ts';
import type { Recipe } from './training/recipe.ts';

/** With the features' 0.23 s, the front's steps and the smoothing, these dilations look just under 1 s ahead. */
const ONE_SECOND_AHEAD = { centred: [1, 2, 4, 8, 13], causal: [32, 16] };

const DEFAULT: Outline = {
  framesPerStep: 2,
  front: [
    { channels: 16, stride: 1, height: 5 },
    { channels: 32, stride: 2 },
    { channels: 32, stride: 2 },
    { channels: 32, stride: 1 },
    { channels: 40, stride: 2 },
    { channels: 40, stride: 1 },
  ],
  width: 88,
  ...ONE_SECOND_AHEAD,
};

const FAST: Outline = {
  framesPerStep: 2,
  front: [
    { channels: 16, stride: 1, height: 5 },
    { channels: 24, stride: 2 },
    { channels: 32, stride: 2 },
    { channels: 32, stride: 2 },
  ],
  width: 80,
  ...ONE_SECOND_AHEAD,
};

/** The default's size, with 2 s of look-ahead. */
const FORESIGHTED: Outline = { ...DEFAULT, centred: [1, 2, 4, 8, 16, 32, 16], causal: [] };

const SPEAKERS: Outline = {
  framesPerStep: 4,
  front: [
    { channels: 24, stride: 2 },
    { channels: 32, stride: 2 },
    { channels: 48, stride: 2 },
  ],
  width: 176,
  centred: [1, 2, 3],
  causal: [],
  head: 384,
};

const COMMON = { task: 'overlap' as const, seed: 1, rate: 6e-3, weightDecay: 0.06, simulation: SIMULATION };

export const RECIPES = {
  /** One small network, for a processor. */
  quick: { ...COMMON, steps: 6000, batch: 8, reuse: 1, memory: 500, learners: [{ name: 'quick', outline: FAST }] },
  /** The network that tells voices apart. */
  speakers: {
    task: 'speakers',
    seed: 1,
    rate: 4e-3,
    weightDecay: 0.04,
    simulation: { ...SIMULATION, echo: 0.02, telephone: 0.1, music: 0.06, codec: 0.1, babble: 0.02, gate: 0.04 },
    steps: 4400,
    batch: 32,
    reuse: 2,
    memory: 4000,
    learners: [{ name: 'speakers', outline: SPEAKERS }],
  },
  /** The weights that the package holds, for a GPU. */
  shipped: {
    ...COMMON,
    steps: 13800,
    batch: 64,
    reuse: 3.2,
    memory: 60000,
    learners: [
      { name: 'foresighted', outline: FORESIGHTED },
      { name: 'default', outline: DEFAULT, teacher: { name: 'foresighted', share: 0.5 } },
      { name: 'fast', outline: FAST, teacher: { name: 'default', share: 0.6 } },
    ],
  },
} satisfies Record<string, Recipe>;
