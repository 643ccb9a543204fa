/** The ratio of two amplitudes that lie this many dB apart. */
export const decibelsToGain = (decibels: number): number => 10 ** (decibels / 20);

export const decibelsToPower = (decibels: number): number => 10 ** (decibels / 10);

/** The level of digital silence, in dB. */
export const SILENCE = -200;

export const decibels = (power: number): number => (power > 0 ? Math.max(SILENCE, 10 * Math.log10(power)) : SILENCE);

export const sigmoid = (value: number): number => 1 / (1 + Math.exp(-value));

export const logit = (probability: number): number => Math.log(probability / (1 - probability));
