import type { Outline } from './network/shape.ts';
import { SIMULATION } from './simulation/settings.ts';
import type { Recipe } from './training/recipe.ts';

/** With the features' 0.23 s, the front's steps and the smoothing, these dilations look just under 1 s ahead. */
const ONE_SECOND_AHEAD = { centred: [1, 2, 4, 8, 13], causal: [32, 16] };

const LARGE: Outline = {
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

const DEFAULT: Outline = {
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

const FAST: Outline = {
  ...DEFAULT,
  front: [
    { channels: 8, stride: 1, height: 5 },
    { channels: 16, stride: 2 },
    { channels: 24, stride: 2 },
    { channels: 24, stride: 2 },
  ],
  width: 64,
};

/** With 2 s of look-ahead. */
const FORESIGHTED: Outline = { ...LARGE, centred: [1, 2, 4, 8, 16, 32, 16], causal: [] };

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
  lookAlikes: 0,
  nobody: 0.015,
  unscripted: 0,
  faintVoice: 0,
  hall: 0,
  tones: 0,
  realCodec: 0,
  codec: 0.22,
};

const NEW = { task: 'overlap', seed: 1, warmUp: 150, weightDecay: 0.06, simulation: SIMULATION } as const;
const TUNED = { ...NEW, from: 'default', warmUp: 20, weightDecay: 0, batch: 16, reuse: 1, pool: 64 } as const;
const VOICES = {
  ...NEW,
  task: 'speakers',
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
  batch: 32,
  reuse: 1,
  pool: 32,
} as const;

export const RECIPES = {
  /** One new network, for a processor. */
  quick: {
    ...NEW,
    steps: 6000,
    batch: 8,
    reuse: 1,
    pool: 32,
    learners: [{ name: 'quick', outline: DEFAULT, rate: 6e-3 }],
  },
  /** Any weights, made better. */
  tune: { ...TUNED, steps: 600, learners: [{ name: 'tuned', rate: 2e-4 }] },
  /** The first stage of the package's overlap models, for a GPU. `small` goes on to the second. */
  base: {
    ...NEW,
    simulation: { ...SIMULATION, ...WITHOUT_REAL_SOUND },
    steps: 13800,
    batch: 64,
    reuse: 3.2,
    pool: 30000,
    learners: [
      { name: 'foresighted', outline: FORESIGHTED, rate: 6e-3 },
      { name: 'large', outline: LARGE, rate: 6e-3, teacher: { name: 'foresighted', share: 0.5 } },
      { name: 'small', outline: DEFAULT, rate: 6e-3, teacher: { name: 'large', share: 0.6 } },
    ],
  },
  /** The second stage: `default` learns real sound, and teaches a copy that is pruned to half its size. */
  shipped: {
    ...TUNED,
    steps: 3328,
    reuse: 2,
    pool: 1024,
    learners: [
      { name: 'default', rate: 2.5e-4 },
      { name: 'fast', outline: FAST, rate: 2.5e-3, teacher: { name: 'default', share: 0.7 } },
    ],
  },
  /** The first stage of the package's speaker network. */
  speakers: {
    ...VOICES,
    weightDecay: 0.04,
    steps: 8500,
    learners: [{ name: 'speakers', outline: SPEAKERS, rate: 4e-3 }],
  },
  /** The second stage: it learns from voices that it finds alike. */
  alike: {
    ...VOICES,
    from: 'speakers',
    seed: 3,
    warmUp: 50,
    weightDecay: 0.05,
    steps: 4000,
    learners: [{ name: 'speakers', rate: 1.1e-3 }],
  },
} satisfies Record<string, Recipe>;
