import { decibelsToGain } from '../../dsp/scales.ts';
import type { Feature } from '../windowed/detector.ts';
import { type FrameRows, mapRows } from '../windowed/frames.ts';
import { SPEECH_RMS } from '../windowed/leveller.ts';
import { Pyknogram } from './pyknogram.ts';

/** Log cells are log(1 + A / KNEE), so that a quiet second voice counts for nearly as much as the loud one. */
const KNEE = SPEECH_RMS * decibelsToGain(-34);

/** Eq. 16: the Euclidean distance of each frame from the one before. */
function frameDistances(compress: (amplitude: number) => number): FrameRows {
  let previous: Float32Array | undefined;
  return mapRows(new Pyknogram(), (cells) => {
    previous ??= cells;
    let squares = 0;
    for (let i = 0; i < cells.length; i++) {
      if (cells[i] > 0) cells[i] = compress(cells[i]);
      squares += (cells[i] - previous[i]) ** 2;
    }
    previous = cells;
    return [Math.sqrt(squares)];
  });
}

export const logPyknogram: Feature = {
  measure: () => frameDistances((amplitude) => Math.log(1 + amplitude / KNEE)),
  ofWindow: (means) => means[0],
  calibration: { centre: 8.21, spread: 1.36 },
};

/** The paper's own cells. */
export const linearPyknogram: Feature = {
  measure: () => frameDistances((amplitude) => amplitude),
  ofWindow: (means) => means[0],
  calibration: { centre: 0.0533, spread: 0.00876 },
};
