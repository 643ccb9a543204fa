import type { StoredFile } from '../stored-file.ts';
import type { ThresholdPresets } from '../timeline/analysis.ts';
import type { Frames } from '../timeline/frames.ts';

/**
 * Turns mono samples into frame scores. Any chunking gives the same frames. Frame i covers [i · step, (i + 1) · step),
 * and after `flush` there are ceil(duration / step) of them.
 */
export interface Detector {
  /** The rate that `push` expects, in Hz. */
  readonly sampleRate: number;
  /** Seconds a frame. */
  readonly step: number;
  /** Seconds of audio past a frame's end that are needed before the frame comes out. */
  readonly lookAhead: number;
  /** The score from which a frame is overlap, unless the user says otherwise. */
  readonly threshold: number;
  /** Calibrated thresholds that favour few false alarms, or few misses. */
  readonly presets?: ThresholdPresets;
  /**
   * Seconds of earlier audio that can affect a frame, where that is finite. A detector that is started on a whole
   * second gives, after this long, the frames of one that ran from the beginning.
   */
  readonly memory?: number;
  /** The voices that the detector can tell apart, if any. */
  readonly speakers?: readonly string[];
  push(samples: Float32Array): Frames;
  flush(): Frames;
}

export interface DetectorOptions {
  /** For `neural`: a bundled model's name, or weights from the trainer. */
  model?: string | StoredFile;
  /** For the CNMF methods: the enrolled speakers. */
  bases?: StoredFile;
}

/** Reads and checks what a method needs once, and then makes a fresh detector for each recording or channel. */
export type Method = (options: DetectorOptions) => Promise<() => Detector>;
