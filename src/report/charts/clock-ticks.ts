import { formatClock } from '../../labels/numbers.ts';
import { lengthOf } from '../../timeline/spans.ts';
import type { Span } from '../../timeline/types.ts';

const HOUR = 3600;
/** Seconds between ticks that a clock shows well. */
const STEPS = [0.001, 0.01, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800];

/** Round times that cut a stretch of a recording into at most `parts`. */
export function clockTicks(shown: Span, parts: number): { time: number; label: string }[] {
  const least = lengthOf(shown) / parts;
  const step = STEPS.find((seconds) => seconds >= least) ?? HOUR * Math.ceil(least / HOUR);
  const decimals = Math.max(0, Math.ceil(-Math.log10(step)));
  const first = Math.ceil(shown.start / step);
  return Array.from({ length: Math.floor(shown.end / step) - first + 1 }, (_, index) => {
    const time = (first + index) * step;
    return { time, label: formatClock(time, decimals) };
  });
}
