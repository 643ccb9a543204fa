import { sigmoid } from '../../../src/dsp/scales.ts';

const NEWTON_STEPS = 30;

/** The line for which sigmoid(slope · input + offset) predicts the labels best (Platt scaling), by Newton's method. */
export function fitLogistic(inputs: readonly number[], labels: readonly number[]): { slope: number; offset: number } {
  let slope = 0;
  let offset = 0;
  for (let step = 0; step < NEWTON_STEPS; step++) {
    const gradient = { slope: 0, offset: 0 };
    const curvature = { slope: 1e-6, mixed: 0, offset: 1e-6 };
    for (const [index, input] of inputs.entries()) {
      const predicted = sigmoid(slope * input + offset);
      const variance = predicted * (1 - predicted);
      gradient.slope += (predicted - labels[index]) * input;
      gradient.offset += predicted - labels[index];
      curvature.slope += variance * input * input;
      curvature.mixed += variance * input;
      curvature.offset += variance;
    }
    const determinant = curvature.slope * curvature.offset - curvature.mixed ** 2;
    slope -= (curvature.offset * gradient.slope - curvature.mixed * gradient.offset) / determinant;
    offset -= (curvature.slope * gradient.offset - curvature.mixed * gradient.slope) / determinant;
  }
  return { slope, offset };
}
