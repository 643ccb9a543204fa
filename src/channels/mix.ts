import type { FrameLayout } from '../timeline/analysis.ts';
import type { Detector, DetectorTraits } from '../timeline/detector.ts';
import { joinFrames } from '../timeline/frames.ts';
import { Downmixer, POLARITY_SECONDS, TICKS_A_SECOND } from './downmix.ts';
import type { Scorer } from './scorer.ts';

export const layoutOf = ({ step, threshold, presets, speakers }: DetectorTraits): FrameLayout => ({
  step,
  threshold,
  presets,
  talkers: speakers && { kind: 'voices', names: speakers },
});

export const monoScorer = (detector: Detector): Scorer => ({
  layout: layoutOf(detector),
  lookAhead: detector.lookAhead,
  memory: detector.memory,
  push: ([samples]) => detector.push(samples),
  flush: () => detector.flush(),
});

/** Hears the channels together. */
export function mixScorer(detector: Detector, channelCount: number): Scorer {
  const downmixer = new Downmixer(detector.sampleRate, channelCount);
  return {
    layout: layoutOf(detector),
    lookAhead: detector.lookAhead + 1 / TICKS_A_SECOND,
    memory: detector.memory && detector.memory + POLARITY_SECONDS,
    push: (channels) => detector.push(downmixer.push(channels)),
    flush: () => joinFrames([detector.push(downmixer.flush()), detector.flush()]),
  };
}
