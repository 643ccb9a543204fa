// The peer at its most accurate: a window every second, averaged.
import type { Frames } from '../../src/timeline/frames.ts';
import { FRAME_SAMPLES, type ScoreWindows, WINDOW_SAMPLES } from './session.ts';

const HOP_FRAMES = 59;
/** A frame hears 991 samples, so its middle is about one frame later than that of the 270 it stands for. */
const DELAY_FRAMES = 1;

export async function scoreSliding(scoreWindows: ScoreWindows, samples: Float32Array): Promise<Frames> {
  const count = Math.ceil(samples.length / FRAME_SAMPLES);
  const [overlap, speech, weights] = [0, 0, 0].map(() => new Float32Array(count));
  const lastStart = Math.max(0, Math.ceil((samples.length - WINDOW_SAMPLES) / FRAME_SAMPLES));
  for (let hop = 0; hop < lastStart + HOP_FRAMES; hop += HOP_FRAMES) {
    const start = Math.min(hop, lastStart);
    const window = new Float32Array(WINDOW_SAMPLES);
    window.set(samples.subarray(start * FRAME_SAMPLES, start * FRAME_SAMPLES + WINDOW_SAMPLES));
    const frames = await scoreWindows(window);
    const { length } = frames.overlap;
    for (let i = 0, at = start + DELAY_FRAMES; i < length && at < count; i++, at++) {
      const hamming = 0.54 - 0.46 * Math.cos((2 * Math.PI * i) / (length - 1));
      overlap[at] += hamming * frames.overlap[i];
      speech[at] += hamming * frames.speech[i];
      weights[at] += hamming;
    }
  }
  const mean = (sums: Float32Array) => sums.map((sum, at) => sum / (weights[at] || 1));
  return { overlap: mean(overlap), speech: mean(speech) };
}
