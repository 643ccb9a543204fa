/** The ratio of two amplitudes that lie this many dB apart. */
export const decibelsToGain = (decibels: number): number => 10 ** (decibels / 20);

export const decibelsToPower = (decibels: number): number => 10 ** (decibels / 10);
