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
