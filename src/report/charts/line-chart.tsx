import { scaleLinear } from 'd3-scale';
import { MUTED, XAxis, YAxis } from './axes.tsx';
import { seriesColour } from './colours.ts';
import { Chart, renderMarkup } from './svg.tsx';

export interface Axis {
  label: string;
  /** Ascending. The first and the last bound the axis, and points beyond them are drawn on its edge. */
  ticks: readonly number[];
  format?: (tick: number) => string;
  /** Spaces the values unevenly: `Math.log`, or the probit for a DET curve. */
  transform?: (value: number) => number;
}

export interface Point {
  x: number;
  y: number;
  /** The interval around `y`, if it has one. */
  low?: number;
  high?: number;
}

export interface Series {
  name: string;
  points: readonly Point[];
  dashed?: boolean;
}

export interface LineChart {
  title: string;
  x: Axis;
  y: Axis;
  series: readonly Series[];
  /** Whether each point gets a dot. */
  markers?: boolean;
}

const [WIDTH, HEIGHT] = [760, 460];
const [LEFT, RIGHT, TOP, BOTTOM] = [68, 580, 52, 404];
const LEGEND_LEFT = RIGHT + 24;
const LEGEND_ROW = 22;

/** An SVG file with one line per series and a legend. */
export function lineChartSvg({ title, x, y, series, markers }: LineChart): string {
  const [across, up] = [placeOn(x, LEFT, RIGHT), placeOn(y, BOTTOM, TOP)];
  return renderMarkup(
    <Chart title={title} width={WIDTH} height={HEIGHT}>
      <text x={LEFT} y={28} font-size="16" font-weight="600">
        {title}
      </text>
      <XAxis ticks={ticksOf(x, across)} top={TOP} bottom={BOTTOM} />
      <YAxis ticks={ticksOf(y, up)} left={LEFT} right={RIGHT} />
      <g text-anchor="middle" font-size="13" opacity={MUTED}>
        <text transform={`translate(${(LEFT + RIGHT) / 2} ${BOTTOM + 40})`}>{x.label}</text>
        <text transform={`translate(${LEFT - 46} ${(TOP + BOTTOM) / 2}) rotate(-90)`}>{y.label}</text>
      </g>
      {series.map(({ name, points, dashed }, index) => {
        const colour = seriesColour(index);
        const stroke = { stroke: colour, 'stroke-width': 2, 'stroke-dasharray': dashed ? '5 4' : undefined };
        const legendY = TOP + 8 + index * LEGEND_ROW;
        return (
          <g key={name}>
            <polyline points={points.map((p) => `${across(p.x)},${up(p.y)}`).join(' ')} fill="none" {...stroke} />
            {points.map((p) => (
              <>
                {p.low !== undefined && p.high !== undefined && (
                  <path d={`M${across(p.x)} ${up(p.low)}V${up(p.high)}`} stroke={colour} opacity={0.6} />
                )}
                {markers && <circle cx={across(p.x)} cy={up(p.y)} r={3.5} fill={colour} />}
              </>
            ))}
            <path d={`M${LEGEND_LEFT} ${legendY}h22`} {...stroke} />
            <text x={LEGEND_LEFT + 30} y={legendY + 4} font-size="13">
              {name}
            </text>
          </g>
        );
      })}
    </Chart>,
  );
}

/** From a value to a tenth of a pixel. */
function placeOn({ ticks, transform = (value) => value }: Axis, from: number, to: number) {
  const [first, last] = [ticks[0], ticks[ticks.length - 1]];
  const scale = scaleLinear([transform(first), transform(last)], [from, to]);
  return (value: number) => Math.round(10 * scale(transform(Math.min(last, Math.max(first, value))))) / 10;
}

function ticksOf({ ticks, format = String }: Axis, place: (value: number) => number) {
  return ticks.map((tick) => ({ at: place(tick), label: format(tick) }));
}
