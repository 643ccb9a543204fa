// Charts with one row per subject. They fill any width, so marks are placed across by percentage.
import { max } from 'd3-array';
import { scaleLinear } from 'd3-scale';
import type { ComponentChildren } from 'preact';
import { shorten, widthOf } from '../wording.ts';
import { MUTED, type Tick } from './axes.tsx';

const LABEL_HEIGHT = 21;
const ROW_GAP = 11;
const AXIS_HEIGHT = 20;
const BAR_HEIGHT = 10;
const COURSE_HEIGHT = 30;
/** The letters that fit in a row, on a desktop and on a phone. */
const [WIDE_LETTERS, NARROW_LETTERS] = [80, 42];
const MAX_TICKS = 6;
const TRACK_OPACITY = 0.06;

/** A chart's marks, for the report to place in the page and in a file of their own. */
export interface Drawing {
  height: number;
  marks: ComponentChildren;
}

export interface Row {
  label: string;
  /** Fainter text after the label. */
  note?: string;
  /** The row's figure, at the right. */
  text: string;
  /** Fainter text before the figure. */
  detail?: string;
  colour: string;
}

export const percent = (share: number): string => `${Math.round(1e4 * share) / 100}%`;

/** A scale from 0 to a round number at or above `top`. */
function scaleTo(top: number | undefined, format: (tick: number) => string) {
  const scale = scaleLinear([0, top || 1], [0, 1])
    .nice(5)
    .clamp(true);
  const ticks = scale.ticks(5).filter((_, index, all) => all.length <= MAX_TICKS || index % 2 === 0);
  return { scale, ticks: ticksAcross(ticks.map((tick) => [scale(tick), format(tick)])) };
}

/** Labels at the very edges are turned inwards. */
function ticksAcross(labels: [share: number, label: string][]): Tick[] {
  return labels.map(([share, label]) => ({
    at: percent(share),
    label,
    anchor: share === 0 ? 'start' : share > 0.97 ? 'end' : 'middle',
  }));
}

function drawRows<Kind extends Row>(
  rows: readonly Kind[],
  { ticks, markHeight = BAR_HEIGHT }: { ticks: Tick[]; markHeight?: number },
  drawMark: (row: Kind) => ComponentChildren,
): Drawing {
  const pitch = LABEL_HEIGHT + markHeight + ROW_GAP;
  const bottom = rows.length * pitch - ROW_GAP;
  const marks = (
    <>
      {rows.map((row, index) => (
        <g key={index} transform={`translate(0 ${index * pitch + LABEL_HEIGHT})`}>
          <title>{[row.label, row.note, row.text, row.detail].filter(Boolean).join(', ')}</title>
          <Label row={row} />
          <text x="100%" y={-7} text-anchor="end" font-size="13" font-weight="600">
            {row.detail && (
              <tspan font-size="12" font-weight="400" fill-opacity={MUTED}>
                {row.detail}&ensp;
              </tspan>
            )}
            {row.text}
          </text>
          <rect width="100%" height={markHeight} rx={2} opacity={TRACK_OPACITY} />
          <g fill={row.colour}>{drawMark(row)}</g>
        </g>
      ))}
      {ticks.map(({ at, label, anchor }) => (
        <g key={at} opacity={MUTED}>
          <line x1={at} x2={at} y1={bottom + 3} y2={bottom + 7} stroke="currentColor" opacity={0.5} />
          <text x={at} y={bottom + AXIS_HEIGHT} text-anchor={anchor} font-size="11">
            {label}
          </text>
        </g>
      ))}
    </>
  );
  return { height: bottom + AXIS_HEIGHT + 4, marks };
}

/** A long label comes in two lengths, and the report's style shows the one that fits. */
function Label({ row: { label, note = '', text, detail = '' } }: { row: Row }) {
  const within = (letters: number) => {
    const room = letters - widthOf(text + detail);
    const shortNote = shorten(note, Math.max(Math.floor(room / 3), room - widthOf(label)));
    return (
      <>
        {shorten(label, room - widthOf(shortNote))}
        {note && (
          <tspan dx={7} font-size="12" fill-opacity={MUTED}>
            {shortNote}
          </tspan>
        )}
      </>
    );
  };
  const isLong = widthOf(label + note + text + detail) > NARROW_LETTERS;
  return (
    <g font-size="13" transform="translate(0 -7)">
      <text class={isLong ? 'wide' : undefined}>{within(WIDE_LETTERS)}</text>
      {isLong && (
        <text class="narrow" display="none">
          {within(NARROW_LETTERS)}
        </text>
      )}
    </g>
  );
}

export interface Bar extends Row {
  value: number;
  low?: number;
  high?: number;
}

/** An interval far wider than every bar runs off the edge, so that the bars stay readable. */
export function drawBars(bars: readonly Bar[], format: (tick: number) => string): Drawing {
  const longest = max(bars, (bar) => bar.value) ?? 0;
  const { scale, ticks } = scaleTo(Math.min(2 * longest, max(bars, (bar) => bar.high ?? bar.value) ?? 0), format);
  const at = (value: number) => percent(scale(value));
  return drawRows(bars, { ticks }, ({ value, low, high }) => (
    <>
      <rect width={at(value)} height={BAR_HEIGHT} rx={2} />
      {low !== undefined && high !== undefined && (
        <g stroke="currentColor" stroke-width="1.25">
          <line x1={at(low)} x2={at(high)} y1={BAR_HEIGHT / 2} y2={BAR_HEIGHT / 2} />
          {[low, high].map(
            (end) => scale(end) < 1 && <line key={end} x1={at(end)} x2={at(end)} y1={1} y2={BAR_HEIGHT - 1} />,
          )}
        </g>
      )}
    </>
  ));
}

export interface Box extends Row {
  /** The ends of the whiskers, the ends of the box and the median, ascending. */
  quantiles?: readonly number[];
}

export function drawBoxes(boxes: readonly Box[], format: (tick: number) => string): Drawing {
  const top = max(boxes, (box) => box.quantiles?.at(-1));
  const { scale, ticks } = scaleTo(top, format);
  return drawRows(boxes, { ticks }, ({ quantiles }) => {
    if (!quantiles) return undefined;
    const [first, lower, median, upper, last] = quantiles.map(scale);
    return (
      <>
        <rect x={percent(first)} width={percent(last - first)} y={BAR_HEIGHT / 2 - 1} height={2} />
        <rect x={percent(lower)} width={percent(upper - lower)} height={BAR_HEIGHT} rx={2} />
        <line
          x1={percent(median)}
          x2={percent(median)}
          y1={-1}
          y2={BAR_HEIGHT + 1}
          stroke="currentColor"
          stroke-width="2"
        />
      </>
    );
  });
}

export interface Course extends Row {
  shares: readonly number[];
}

/** `top` is the share that fills a row's height. */
export function drawCourses(courses: readonly Course[], top: number): Drawing {
  const ticks = ticksAcross(['start', '¼', '½', '¾', 'end'].map((label, quarter) => [quarter / 4, label]));
  return drawRows(courses, { ticks, markHeight: COURSE_HEIGHT }, ({ shares }) => (
    <Steps shares={shares} top={top} height={COURSE_HEIGHT} />
  ));
}

const STEP_LEVELS = 60;

/** One column per share, as one path, because a table holds a thousand of these. */
export function Steps({
  shares,
  top = max(shares) ?? 0,
  height,
}: {
  shares: readonly number[];
  top?: number;
  height: number;
}) {
  const steps = shares.map((share) => `V${STEP_LEVELS - Math.round((STEP_LEVELS * share) / (top || 1))}h1`);
  const viewBox = `0 0 ${shares.length} ${STEP_LEVELS}`;
  return (
    <svg width="100%" height={height} viewBox={viewBox} preserveAspectRatio="none" aria-hidden="true">
      <path d={`M0 ${STEP_LEVELS}${steps.join('')}V${STEP_LEVELS}`} />
    </svg>
  );
}
