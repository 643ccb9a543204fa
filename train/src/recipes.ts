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

const HALF: Outline = {
  ...FAST,
  front: [
    { channels: 8, stride: 1, height: 5 },
    { channels: 16, stride: 2 },
    { channels: 24, stride: 2 },
    { channels: 24, stride: 2 },
  ],
  width: 64,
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

const WITHOUT_REAL_SOUND = {
  nobody: 0.015,
  unscripted: 0,
  faintVoice: 0,
  hall: 0,
  tones: 0,
  realCodec: 0,
  codec: 0.22,
};

const NEW = { task: 'overlap', seed: 1, warmUp: 150, weightDecay: 0.06, simulation: SIMULATION } as const;
const TUNED = { ...NEW, from: 'default', warmUp: 20, weightDecay: 0, batch: 16, reuse: 2, memory: 2000 } as const;

export const RECIPES = {
  /** One new network, for a processor. */
  quick: {
    ...NEW,
    steps: 6000,
    batch: 8,
    reuse: 1,
    memory: 500,
    learners: [{ name: 'quick', outline: FAST, rate: 6e-3 }],
  },
  /** Any weights, made better. */
  tune: { ...TUNED, steps: 600, learners: [{ name: 'tuned', rate: 1e-4 }] },
  /** The package's overlap models, for a GPU. */
  shipped: {
    ...NEW,
    simulation: { ...SIMULATION, ...WITHOUT_REAL_SOUND },
    steps: 13800,
    batch: 64,
    reuse: 3.2,
    memory: 60000,
    learners: [
      { name: 'foresighted', outline: FORESIGHTED, rate: 6e-3 },
      { name: 'default', outline: DEFAULT, rate: 6e-3, teacher: { name: 'foresighted', share: 0.5 } },
      { name: 'fast', outline: FAST, rate: 6e-3, teacher: { name: 'default', share: 0.6 } },
    ],
  },
  /** Weights of `fast`'s shape, tuned, and a copy that is pruned to half its size and taught by them. */
  halve: {
    ...TUNED,
    from: 'fast',
    steps: 1500,
    learners: [
      { name: 'tuned', rate: 1e-4 },
      { name: 'half', outline: HALF, rate: 2.5e-3, teacher: { name: 'tuned', share: 0.7 } },
    ],
  },
  /** The package's speaker network. */
  speakers: {
    ...NEW,
    task: 'speakers',
    weightDecay: 0.04,
    simulation: {
      ...SIMULATION,
      ...WITHOUT_REAL_SOUND,
      echo: 0.02,
      telephone: 0.1,
      music: 0.06,
      codec: 0.1,
      babble: 0.02,
      gate: 0.04,
    },
    steps: 4400,
    batch: 32,
    reuse: 2,
    memory: 4000,
    learners: [{ name: 'speakers', outline: SPEAKERS, rate: 4e-3 }],
  },
} satisfies Record<string, Recipe>;
