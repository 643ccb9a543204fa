import { BANDS, HOP, PLANES, SAMPLE_RATE } from '../../../src/network/features.ts';
import { CLASSES, FRAMES_PER_SCORE } from '../../../src/network/shape.ts';

export const RATE = SAMPLE_RATE;
/** Samples in a frame of the features and of a voice's levels. */
export const FRAME = HOP;
export const EXAMPLE_SECONDS = 12;
export const EXAMPLE_SAMPLES = EXAMPLE_SECONDS * RATE;
export const EXAMPLE_FRAMES = EXAMPLE_SAMPLES / FRAME;
export const EXAMPLE_FEATURES = EXAMPLE_FRAMES * BANDS * PLANES;
/** Labels come as often as the detector's scores. */
export const LABEL_STEP = (FRAMES_PER_SCORE * FRAME) / RATE;
export const EXAMPLE_LABELS = EXAMPLE_FRAMES / FRAMES_PER_SCORE;
/** The speaker network's steps in an example, its talkers, and the stretches of it that are embedded. */
export const EXAMPLE_STEPS = EXAMPLE_FRAMES / 4;
export const TALKERS = 7;
export const EXAMPLE_CROPS = 9;
export const EXAMPLE_TARGETS = { overlap: EXAMPLE_LABELS * CLASSES, speakers: EXAMPLE_CROPS * EXAMPLE_STEPS + TALKERS };
/** Examples that a thread makes at a time. */
export const CHUNK_EXAMPLES = 16;

export const toFrames = (seconds: number) => Math.round((seconds * RATE) / FRAME);
export const toSeconds = (frames: number) => (frames * FRAME) / RATE;
