import { resample } from '../../audio/resampler.ts';
import { Pyknogram } from '../../paper/pyknogram/pyknogram.ts';
import { type FrameRows, mapRows, powerSpectra, SAMPLE_RATE, STEP } from '../../paper/windowed/frames.ts';
import { heatColour } from '../charts/colours.ts';
import { ColumnPool } from './columns.ts';

export type ImageKind = 'spectrogram' | 'pyknogram';

/** Long enough to show a low voice's harmonics. */
const WINDOW_SECONDS = 0.04;

/** For each kind: its frames as powers, the dB from black to the brightest cell, and its frequency axis in Hz. */
export const IMAGE_KINDS = {
  spectrogram: {
    frames: () => powerSpectra(WINDOW_SECONDS),
    range: 65,
    low: 0,
    high: SAMPLE_RATE / 2,
    scale: 'linear',
  },
  pyknogram: {
    frames: () => mapRows(new Pyknogram(), (cells) => cells.map((cell) => cell * cell)),
    range: 55,
    low: Pyknogram.centres[0],
    high: Pyknogram.centres[Pyknogram.centres.length - 1],
    scale: 'log',
  },
} as const;

/** Pixels as a canvas takes them: RGBA, row by row from the highest frequency down. */
export interface TimeFrequencyImage {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8ClampedArray<ArrayBuffer>;
  /** Seconds a column. */
  readonly step: number;
}

/** Draws audio of any length in at most `maxWidth` columns. */
export class TimeFrequencyPainter {
  /** The rate that `push` expects, in Hz. */
  static readonly sampleRate: number = SAMPLE_RATE;
  readonly #kind: ImageKind;
  readonly #frames: FrameRows;
  readonly #pool: ColumnPool;

  constructor(kind: ImageKind, maxWidth: number) {
    this.#kind = kind;
    this.#frames = IMAGE_KINDS[kind].frames();
    this.#pool = new ColumnPool(maxWidth, STEP, 'mean');
  }

  push(samples: Float32Array): void {
    this.#pool.push(this.#frames.push(samples));
  }

  flush(): TimeFrequencyImage {
    this.#pool.push(this.#frames.flush());
    const { columns, step } = this.#pool.result;
    const [width, height] = [columns.length, columns[0]?.length ?? 0];
    const brightest = columns.reduce((most, column) => Math.max(most, ...column), 0);
    const { range } = IMAGE_KINDS[this.#kind];
    const data = new Uint8ClampedArray(width * height * 4).fill(255);
    columns.forEach((column, x) => {
      column.forEach((power, bin) => {
        data.set(heatColour(1 + (10 * Math.log10(power / brightest)) / range), 4 * ((height - 1 - bin) * width + x));
      });
    });
    return { width, height, data, step };
  }
}

/** The picture of mono samples that are all in memory. */
export function paintTimeFrequency(
  samples: Float32Array,
  sampleRate: number,
  kind: ImageKind,
  maxWidth: number,
): TimeFrequencyImage {
  const painter = new TimeFrequencyPainter(kind, maxWidth);
  painter.push(resample(samples, sampleRate, SAMPLE_RATE));
  return painter.flush();
}
