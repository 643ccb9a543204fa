// The paper's Figure 2: waveform, spectrogram, Pyknogram and score on one time axis, and then who speaks.
// An empty attribute is rendered without a value, which XML does not allow, so those are left out.
import { scaleLinear, scaleLog } from 'd3-scale';
import { encode } from 'fast-png';
import type { ComponentChildren } from 'preact';
import { baseName } from '../../labels/names.ts';
import { intersect, spansBySpeaker } from '../../timeline/spans.ts';
import { completeTurns } from '../../timeline/talk-over.ts';
import type { Span } from '../../timeline/types.ts';
import { clockTicks, MUTED, type Tick, XAxis, YAxis } from '../charts/axes.tsx';
import { OVERLAP_COLOUR, personColour, seriesColour } from '../charts/colours.ts';
import { Chart, renderMarkup } from '../charts/svg.tsx';
import type { Columns } from './columns.ts';
import type { Picture } from './picture.ts';
import { IMAGE_KINDS, type ImageKind } from './time-frequency.ts';

const [WIDTH, HEIGHT, LEFT, PANEL_WIDTH] = [1100, 800, 70, 1000];
const PANELS = {
  waveform: { top: 64, height: 100 },
  spectrogram: { top: 198, height: 200 },
  pyknogram: { top: 432, height: 200 },
  score: { top: 666, height: 100 },
};
const FREQUENCY_TICKS = { spectrogram: [0, 1000, 2000, 3000, 4000], pyknogram: [100, 200, 500, 1000, 2000] };
const MAX_TIME_TICKS = 12;
const [LANE_PITCH, LANE_HEIGHT] = [36, 14];

/** An SVG file. */
export function pictureSvg(picture: Picture): string {
  const title = baseName(picture.result.file);
  const people = [...spansBySpeaker(picture.result.turns ? completeTurns(picture.result) : [])];
  const height = HEIGHT + people.length * LANE_PITCH + (people.length > 0 ? LANE_HEIGHT : 0);
  return renderMarkup(
    <Chart title={`Waveform, spectrogram, Pyknogram and overlap score of ${title}`} width={WIDTH} height={height}>
      <text x={LEFT} y={28} font-size="16" font-weight="600">
        {title}
      </text>
      <g transform={`translate(${LEFT})`}>
        <XAxis ticks={timeTicks(picture)} top={PANELS.score.top} bottom={PANELS.score.top + PANELS.score.height} />
      </g>
      <Waveform picture={picture} />
      <Heatmap picture={picture} kind="spectrogram" label="Spectrogram (Hz)" />
      <Heatmap picture={picture} kind="pyknogram" label="Pyknogram (Hz)" />
      <Score picture={picture} />
      {people.map(([name, spans], index) => (
        <g key={name} transform={`translate(${LEFT} ${HEIGHT + (index + 1) * LANE_PITCH - LANE_HEIGHT})`}>
          <text y={-5} font-size="13" opacity={MUTED}>
            {name}
          </text>
          <rect width={PANEL_WIDTH} height={LANE_HEIGHT} opacity={0.06} />
          <path d={boxesOf(spans, picture, LANE_HEIGHT)} fill={personColour(index)} />
        </g>
      ))}
    </Chart>,
  );
}

const tenth = (pixels: number): number => Math.round(10 * pixels) / 10;

/** The pixels across that `seconds` of the picture take. */
const widthOf = (seconds: number, { start, end }: Span): number => tenth((PANEL_WIDTH * seconds) / (end - start));

const timeTicks = (shown: Span): Tick[] =>
  clockTicks(shown, MAX_TIME_TICKS).map(({ time, label }) => ({ at: widthOf(time - shown.start, shown), label }));

/** Its children are placed from its own corner, and cut off at its edges. */
function Panel(props: { name: keyof typeof PANELS; label: string; ticks: Tick[]; children: ComponentChildren }) {
  const { top, height } = PANELS[props.name];
  return (
    <g transform={`translate(${LEFT} ${top})`}>
      <text y={-8} font-size="13" opacity={MUTED}>
        {props.label}
      </text>
      <YAxis ticks={props.ticks} left={0} right={PANEL_WIDTH} />
      <svg width={PANEL_WIDTH} height={height} aria-hidden="true">
        {props.children}
      </svg>
    </g>
  );
}

function boxesOf(spans: readonly Span[], picture: Picture, height: number): string | undefined {
  const box = ({ start, end }: Span) => {
    const width = Math.max(0.1, widthOf(end - start, picture));
    return `M${widthOf(start - picture.start, picture)} 0h${width}v${height}h${-width}z`;
  };
  return intersect(spans, [picture]).map(box).join('') || undefined;
}

const Overlaps = ({ picture, height }: { picture: Picture; height: number }) => (
  <path d={boxesOf(picture.result.segments, picture, height)} fill={OVERLAP_COLOUR} opacity={0.22} />
);

function pointsOf({ columns, step }: Columns, shown: Span, heightOf: (column: Float32Array) => number): string[] {
  return columns.map((column, index) => `${widthOf((index + 0.5) * step, shown)},${tenth(heightOf(column))}`);
}

function Waveform({ picture }: { picture: Picture }) {
  const { height } = PANELS.waveform;
  const peak = Math.max(0, ...picture.waveform.columns.flatMap((column) => [...column])) || 1;
  const y = scaleLinear([-peak, peak], [height, 0]);
  const ticks = [-peak, 0, peak].map((value) => ({ at: y(value), label: String(Number(value.toPrecision(2))) }));
  const upper = pointsOf(picture.waveform, picture, ([above]) => y(above));
  const lower = pointsOf(picture.waveform, picture, ([, below]) => y(-below));
  const colour = seriesColour(0);
  return (
    <Panel name="waveform" label="Waveform, with overlap shaded" ticks={ticks}>
      <Overlaps picture={picture} height={height} />
      <polygon
        points={[...upper, ...lower.reverse()].join(' ') || undefined}
        fill={colour}
        stroke={colour}
        stroke-width={0.5}
      />
    </Panel>
  );
}

function Heatmap({ picture, kind, label }: { picture: Picture; kind: ImageKind; label: string }) {
  const { height } = PANELS[kind];
  const { low, high, scale } = IMAGE_KINDS[kind];
  const y = (scale === 'log' ? scaleLog : scaleLinear)([low, high], [height, 0]);
  const image = picture[kind];
  return (
    <Panel
      name={kind}
      label={label}
      ticks={FREQUENCY_TICKS[kind].map((hz) => ({ at: tenth(y(hz)), label: String(hz) }))}
    >
      {image.width > 0 && (
        <image
          width={widthOf(image.width * image.step, picture)}
          height={height}
          preserveAspectRatio="none"
          href={`data:image/png;base64,${Buffer.from(encode(image)).toString('base64')}`}
        />
      )}
    </Panel>
  );
}

function Score({ picture }: { picture: Picture }) {
  const { height } = PANELS.score;
  const y = scaleLinear([0, 1], [height - 1, 1]);
  const ticks = [0, 0.5, 1].map((value) => ({ at: y(value), label: String(value) }));
  const points = pointsOf(picture.scores, picture, ([score]) => y(score));
  return (
    <Panel
      name="score"
      label={`Score of ${picture.result.method}, and its threshold of ${picture.result.threshold}`}
      ticks={ticks}
    >
      <Overlaps picture={picture} height={height} />
      <path
        d={`M0 ${tenth(y(picture.result.threshold))}h${PANEL_WIDTH}`}
        stroke="currentColor"
        stroke-dasharray="5 4"
        opacity={MUTED}
      />
      <polyline points={points.join(' ') || undefined} fill="none" stroke={OVERLAP_COLOUR} stroke-width={1.5} />
    </Panel>
  );
}
