/** The level of digital silence. */
export const SILENCE = -200;

export const decibels = (power: number): number => (power > 0 ? Math.max(SILENCE, 10 * Math.log10(power)) : SILENCE);

export function mean(levels: Float32Array): number {
  let sum = 0;
  for (let i = 0; i < levels.length; i++) sum += levels[i];
  return sum / levels.length;
}
