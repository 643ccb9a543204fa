import { framesIn } from '../../timeline/frames.ts';
import { STEP } from './frames.ts';

/** The baseline is taken over this much audio, which ends this long before the frame. A short clip has none. */
const SPAN_SECONDS = 60;
const LAG_SECONDS = 4;
/** With less speech than this in the span, the baseline counts in part. */
const FULL_SECONDS = 8;
const SAMPLES_PER_SECOND = 10;
/** Within one recording, a tenth of one talker's windows lie this many spreads above their median. */
const TENTH_ABOVE_MEDIAN = 0.9;

/**
 * The features depend on the microphone, the room and the way of talking as much as on overlap. So the threshold
 * follows the recording's own typical value, which is one talker's as long as most of its speech is.
 */
export class Baseline {
  static readonly memory = SPAN_SECONDS + LAG_SECONDS + 1;
  /** NaN where nobody speaks. */
  readonly #past: number[] = [];
  #frames = 0;
  #shift = 0;

  /** Takes each frame's distance from the calibrated threshold, in spreads, and gives that from the recording's own. */
  follow(distance: number): number {
    const frame = this.#frames++;
    if (frame % framesIn(1, STEP) === 0) {
      this.#past.splice(0, this.#past.length - (SPAN_SECONDS + LAG_SECONDS) * SAMPLES_PER_SECOND);
      const spoken = this.#past.slice(0, -LAG_SECONDS * SAMPLES_PER_SECOND).filter((value) => !Number.isNaN(value));
      const median = Float64Array.from(spoken).sort()[spoken.length >> 1] ?? 0;
      this.#shift = (median + TENTH_ABOVE_MEDIAN) * Math.min(1, spoken.length / (FULL_SECONDS * SAMPLES_PER_SECOND));
    }
    if (frame % framesIn(1 / SAMPLES_PER_SECOND, STEP) === 0) this.#past.push(distance);
    return distance - this.#shift;
  }
}
