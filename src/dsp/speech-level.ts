// Level and pauses from short-time power alone. Every limit is a ratio, so none depends on the recording's gain.
import { decibelsToPower } from './scales.ts';

/** Pauses of up to this many seconds, such as stop closures, are part of the speech around them. */
export const LONGEST_PAUSE = 0.3;

/** Speech is active down to 25 dB below its own level. */
export const ACTIVE_RANGE = decibelsToPower(-25);
/** Speech stands 10 dB above the quietest 30 ms around it. Steady noise never does. */
const ABOVE_NOISE = decibelsToPower(10);
const REFINEMENTS = 3;

/** The mean of the frame powers that are active. The level and the frames that count settle each other in turn. */
export function activePower(powers: ArrayLike<number>): number {
  let level = 0;
  for (let i = 0; i < powers.length; i++) level = Math.max(level, powers[i]);
  for (let pass = 0; pass < REFINEMENTS && level > 0; pass++) {
    const least = level * ACTIVE_RANGE;
    let sum = 0;
    let count = 0;
    for (let i = 0; i < powers.length; i++) {
      if (powers[i] < least) continue;
      sum += powers[i];
      count++;
    }
    level = sum / count;
  }
  return level;
}

/** The power that stands clear of the noise, which is the lowest mean of three frames in a row. */
export function powerAboveNoise(powers: ArrayLike<number>): number {
  let lowest = Infinity;
  for (let i = 2; i < powers.length; i++) lowest = Math.min(lowest, powers[i - 2] + powers[i - 1] + powers[i]);
  return (lowest / 3) * ABOVE_NOISE;
}

/** The flags with every gap of up to `longest` frames between two set ones filled in. */
export function bridgePauses(active: readonly boolean[], longest: number): boolean[] {
  const bridged = [...active];
  let last = -Infinity;
  active.forEach((isActive, i) => {
    if (!isActive) return;
    if (i - last - 1 <= longest) bridged.fill(true, last, i);
    last = i;
  });
  return bridged;
}
