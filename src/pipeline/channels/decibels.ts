/** The level of digital silence. */
export const SILENCE = -200;

export const decibels = (power: number): number => (power > 0 ? Math.max(SILENCE, 10 * Math.log10(power)) : SILENCE);
