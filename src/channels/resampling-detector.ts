import { Resampler } from '../audio/resampler.ts';
import type { Detector } from '../timeline/detector.ts';
import { traitsOf } from '../timeline/detector.ts';
import type { Frames } from '../timeline/frames.ts';
import { joinFrames } from '../timeline/frames.ts';

/** A detector that takes samples at `sampleRate`. */
export function atSampleRate(detector: Detector, sampleRate: number): Detector {
  if (sampleRate === detector.sampleRate) return detector;
  const resampler = new Resampler(sampleRate, detector.sampleRate);
  const { lookAhead, memory } = detector;
  return {
    ...traitsOf(detector),
    sampleRate,
    lookAhead: lookAhead + resampler.lookAhead,
    memory: memory && memory + resampler.lookAhead,
    push: (samples): Frames => detector.push(resampler.push(samples)),
    flush: (): Frames => joinFrames([detector.push(resampler.flush()), detector.flush()]),
  };
}
