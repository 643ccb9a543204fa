// The detector behind all of the paper's methods: level, measure each frame, average over 2 s, calibrate.

import { sigmoid } from '../../dsp/scales.ts';
import type { Detector, Method } from '../../timeline/detector.ts';
import type { Frames } from '../../timeline/frames.ts';
import { Baseline } from './baseline.ts';
import { type Calibration, PRESETS, THRESHOLD } from './calibration.ts';
import { type FrameRows, SAMPLE_RATE, STEP } from './frames.ts';
import { type Means, WindowMeans } from './window-means.ts';

/** What sets one method apart from the others. */
export interface Feature {
  /** A fresh stage that measures each frame of levelled audio. */
  measure(): FrameRows;
  /** The feature, from the means of those measurements over a window. */
  ofWindow(means: ArrayLike<number>): number;
  /** From scripts/calibrate-methods.ts, or from the enrolment. */
  readonly calibration: Calibration;
  /** The voices that the feature can tell apart, and each one's share of a window. */
  readonly speakers?: { readonly names: readonly string[]; shareOf(means: ArrayLike<number>, speaker: number): number };
}

export function scoreWindows(
  { ofWindow, calibration, speakers }: Feature,
  windows: Means[],
  baseline = new Baseline(),
): Frames {
  const column = (read: (means: Float64Array) => number) => {
    const values = new Float32Array(windows.length);
    windows.forEach((means, i) => {
      if (means) values[i] = read(means);
    });
    return values;
  };
  return {
    overlap: Float32Array.from(windows, (means) => {
      const distance = means ? (ofWindow(means) - calibration.centre) / calibration.spread : Number.NaN;
      return sigmoid(baseline.follow(distance)) || 0;
    }),
    speech: column(() => 1),
    activity: speakers?.names.map((_, speaker) => column((means) => speakers.shareOf(means, speaker))),
  };
}

export function createWindowedDetector(feature: Feature): Detector {
  const windows = new WindowMeans(feature.measure());
  const baseline = new Baseline();
  return {
    sampleRate: SAMPLE_RATE,
    step: STEP,
    lookAhead: windows.lookAhead,
    threshold: THRESHOLD,
    presets: PRESETS,
    memory: windows.memory + Baseline.memory,
    speakers: feature.speakers?.names,
    push: (samples) => scoreWindows(feature, windows.push(samples), baseline),
    flush: () => scoreWindows(feature, windows.flush(), baseline),
  };
}

/** The method of a feature that takes no options. */
export function windowedMethod(feature: Feature): Method {
  return async () => () => createWindowedDetector(feature);
}
