import { framesIn } from '../../timeline/frames.ts';
import { type FrameRows, STEP } from './frames.ts';
import { type LevelledAudio, Leveller } from './leveller.ts';

/** The paper's features need 2 s of audio to be reliable. */
export const WINDOW_SECONDS = 2;
const WINDOW = framesIn(WINDOW_SECONDS, STEP);

/** The mean of each measurement over a frame's window, or nothing where the frame is not speech. */
export type Means = Float64Array | undefined;

/**
 * Levels the audio, measures each frame, and averages over the window that is centred on it. Silent frames count as
 * zeros, so background noise is never measured. Near a recording's ends the window stays inside and keeps its length.
 */
export class WindowMeans implements FrameRows<Means> {
  readonly lookAhead: number;
  /** Seconds of earlier audio that bear on a frame. The extra second lets the filters settle. */
  readonly memory: number = Leveller.memory + WINDOW_SECONDS + 1;
  readonly #leveller = new Leveller();
  readonly #measure: FrameRows;
  /** Flags of the frames that are inside the measure. */
  readonly #speech: boolean[] = [];
  /** The rows in the window, and nothing for silent frames. */
  readonly #window: (ArrayLike<number> | undefined)[] = [];
  /** How many frames at the window's end have not gone out. */
  #waiting = 0;
  #sums = new Float64Array(0);
  #spoken = 0;

  constructor(measure: FrameRows) {
    this.#measure = measure;
    this.lookAhead = Leveller.lookAhead + measure.lookAhead + WINDOW_SECONDS;
  }

  push(samples: Float32Array): Means[] {
    return this.#slide(this.#measureFrames(this.#leveller.push(samples)));
  }

  flush(): Means[] {
    const means = this.#slide([...this.#measureFrames(this.#leveller.flush()), ...this.#measure.flush()]);
    this.#release(0, means);
    return means;
  }

  #measureFrames({ samples, speech }: LevelledAudio): ArrayLike<number>[] {
    for (const flag of speech) this.#speech.push(flag);
    return this.#measure.push(samples);
  }

  #slide(rows: ArrayLike<number>[]): Means[] {
    const means: Means[] = [];
    this.#speech.splice(0, rows.length).forEach((speech, i) => {
      if (this.#window.length === WINDOW) this.#add(this.#window.shift(), -1);
      this.#window.push(speech ? rows[i] : undefined);
      this.#add(this.#window.at(-1), 1);
      this.#waiting++;
      if (this.#window.length === WINDOW) this.#release(WINDOW / 2, means);
    });
    return means;
  }

  #add(row: ArrayLike<number> | undefined, sign: 1 | -1): void {
    if (!row) return;
    // Starting afresh after each silence keeps rounding errors from piling up.
    if (this.#spoken === 0) this.#sums = new Float64Array(row.length);
    for (let i = 0; i < row.length; i++) this.#sums[i] += sign * row[i];
    this.#spoken += sign;
  }

  #release(keep: number, means: Means[]): void {
    const { length } = this.#window;
    for (; this.#waiting > keep; this.#waiting--) {
      means.push(this.#window[length - this.#waiting] && this.#sums.map((sum) => sum / length));
    }
  }
}
