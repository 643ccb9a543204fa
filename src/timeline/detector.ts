import type { StoredFile, StoredInput } from '../stored-file.ts';
import type { ThresholdPresets } from './analysis.ts';
import type { Frames } from './frames.ts';

/**
 * Turns mono samples into frame scores. Any chunking gives the same frames. Frame i covers [i · step, (i + 1) · step),
 * and after `flush` there are ceil(duration / step) of them.
 */
export interface Detector {
  /** The rate that `push` expects, in Hz. */
  readonly sampleRate: number;
  /** Seconds per frame. */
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
  /** Whether its speech score tells a voice from other sounds. */
  readonly recognisesSpeech?: boolean;
  /** The voices that the detector can tell apart, if any. */
  readonly speakers?: readonly string[];
  push(samples: Float32Array): Frames;
  flush(): Frames;
}

export interface DetectorOptions {
  /** For `neural`: a bundled model's name, or weights from the trainer. */
  model?: StoredInput;
  /** For the CNMF methods: the enrolled speakers. */
  bases?: StoredFile;
}

/** Reads and checks what a method needs once, and then makes a fresh detector for each recording or channel. */
export type Method = (options: DetectorOptions) => Promise<() => Detector>;

export type DetectorTraits = Omit<Detector, 'push' | 'flush'>;

export const traitsOf = ({ push, flush, ...traits }: Detector): DetectorTraits => traits;

/** A method whose files have been read and checked. */
export interface LoadedMethod {
  readonly name: string;
  /** What all its detectors have in common. */
  readonly traits: DetectorTraits;
  /** A detector for one channel. */
  createDetector(): Detector;
  /** The one detector that hears a whole recording as a mix, from its start. Speakers are told apart in what it hears. */
  createMixDetector(): Detector;
}
