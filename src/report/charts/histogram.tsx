import { max, quantile } from 'd3-array';
import { scaleLinear } from 'd3-scale';
import { formatWhole } from '../wording.ts';
import { MUTED } from './axes.tsx';
import { OVERLAP_COLOUR } from './colours.ts';
import { type Drawing, percent } from './rows.tsx';

const [TOP, BOTTOM] = [18, 150];
const COLUMNS = 20;
/** The last column takes whatever lies beyond this quantile, so that a few outliers do not squeeze the rest. */
const COVERED = 0.99;

export function drawHistogram(values: readonly number[], format: (value: number) => string): Drawing {
  const edges = scaleLinear([0, quantile(values, COVERED) || max(values) || 1], [0, 1])
    .nice(COLUMNS)
    .ticks(COLUMNS);
  const counts = edges.map(() => 0);
  for (const value of values) counts[Math.min(edges.length - 1, Math.floor(value / edges[1] + 1e-9))]++;
  const up = scaleLinear([0, max(counts) || 1], [BOTTOM, TOP]).nice(3);
  const last = edges.length - 1;
  const labelEvery = [2, 4, 5, 10].find((every) => last / every <= 6) ?? 10;
  const across = (column: number) => percent(0.08 + (0.92 * column) / edges.length);
  const marks = (
    <>
      {up
        .ticks(3)
        .filter(Number.isInteger)
        .map((count) => (
          <g key={count} transform={`translate(0 ${up(count).toFixed(1)})`}>
            <line x2="100%" stroke="currentColor" opacity={0.13} />
            <text y={-4} font-size="11" opacity={MUTED}>
              {formatWhole(count)}
            </text>
          </g>
        ))}
      {counts.map((count, column) => (
        <g key={column}>
          <title>{`${format(edges[column])} ${column < last ? `to ${format(edges[column + 1])}` : 'and up'}: ${count}`}</title>
          <rect
            x={across(column)}
            width={percent(0.82 / edges.length)}
            y={up(count).toFixed(1)}
            height={(BOTTOM - up(count)).toFixed(1)}
            rx={1.5}
            fill={OVERLAP_COLOUR}
          />
          {column % labelEvery === 0 && (
            <text x={across(column)} y={BOTTOM + 18} text-anchor="middle" font-size="11" opacity={MUTED}>
              {format(edges[column]) + (column === last ? '+' : '')}
            </text>
          )}
        </g>
      ))}
    </>
  );
  return { height: BOTTOM + 24, marks };
}
