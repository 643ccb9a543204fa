import { sum } from 'd3-array';
import type { ConfidenceInterval } from '../evaluation/bootstrap.ts';
import { shareOf } from '../timeline/statistics.ts';

export interface Amounts {
  readonly speechSeconds: number;
  readonly overlapSeconds: number;
}

export function pooledShare(parts: readonly Amounts[]): number {
  const overlap = sum(parts, (part) => part.overlapSeconds);
  const speech = sum(parts, (part) => part.speechSeconds);
  return shareOf(overlap, speech);
}

/**
 * Half the width of the 95% interval of a pooled share: Student's t times the standard error of a ratio estimator.
 * Groups often hold three recordings, where a percentile bootstrap would miss the truth one time in four.
 * Undefined where fewer than two parts hold speech.
 */
export function shareMargin(parts: readonly Amounts[]): number | undefined {
  const spoken = parts.filter((part) => part.speechSeconds > 0);
  const count = spoken.length;
  if (count < 2) return undefined;
  const share = pooledShare(spoken);
  const squares = sum(spoken, (part) => (part.overlapSeconds - share * part.speechSeconds) ** 2);
  const error = Math.sqrt((squares * count) / (count - 1)) / sum(spoken, (part) => part.speechSeconds);
  return studentQuantile(count - 1) * error;
}

export const intervalAround = (share: number, margin: number): ConfidenceInterval => ({
  low: Math.max(0, share - margin),
  high: Math.min(1, share + margin),
});

const FEW_DEGREES = [12.706, 4.303, 3.182, 2.776, 2.571];

/** The 97.5% point of Student's t. Past the table, its Cornish–Fisher series is right to 0.002. */
function studentQuantile(degrees: number): number {
  return FEW_DEGREES[degrees - 1] ?? 1.96 + 2.372 / degrees + 2.822 / degrees ** 2 + 2.556 / degrees ** 3;
}
