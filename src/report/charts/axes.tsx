import { formatClock } from '../../labels/numbers.ts';
import { lengthOf } from '../../timeline/spans.ts';
import type { Span } from '../../timeline/types.ts';

/** Pixels, or a percentage such as `'25%'`. */
export type Position = number | string;

export interface Tick {
  at: Position;
  label: string;
  anchor?: 'start' | 'middle' | 'end';
}

export const MUTED = 0.68;
const GRID_OPACITY = 0.13;

/** Upright grid lines from `top` to `bottom`, labelled underneath. */
export function XAxis({ ticks, top, bottom }: { ticks: Tick[]; top: number; bottom: number }) {
  return ticks.map(({ at, label, anchor = 'middle' }) => (
    <g key={at}>
      <line x1={at} x2={at} y1={top} y2={bottom} stroke="currentColor" opacity={GRID_OPACITY} />
      <text x={at} y={bottom + 16} text-anchor={anchor} opacity={MUTED}>
        {label}
      </text>
    </g>
  ));
}

/** Level grid lines from `left` to `right`, labelled before `left`. */
export function YAxis({ ticks, left, right }: { ticks: Tick[]; left: Position; right: Position }) {
  return ticks.map(({ at, label }) => (
    <g key={at}>
      <line x1={left} x2={right} y1={at} y2={at} stroke="currentColor" opacity={GRID_OPACITY} />
      <text x={left} y={at} dx={-6} dy={4} text-anchor="end" opacity={MUTED}>
        {label}
      </text>
    </g>
  ));
}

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
