// The lanes of a timeline, each for the stretch of time in `view`.
import { max } from 'd3-array';
import { lengthOf, secondsByPart, spansNear } from '../../../src/timeline/spans.ts';
import type { Span } from '../../../src/timeline/types.ts';
import type { Peaks } from '../worker/peaks.ts';
import type { Surface } from './canvas.tsx';

/** Below 1, so that quiet talkers show beside loud ones. */
const LOUDNESS_POWER = 0.7;
/** A level that does not fill the height even if it is the loudest, so that hiss does not look like speech. */
const QUIET = 0.02;
/** How far a view of a quiet passage is magnified. */
const MAX_GAIN = 8;
const BAND_OPACITY = 0.14;

/** Where a time lies in a view, from 0 to 1. */
export const shareAlong = (view: Span, time: number): number => (time - view.start) / lengthOf(view);

/** The greatest or the mean of the values under each column of pixels, and NaN beyond the values' ends. */
function columnsOf(values: Float32Array, step: number, view: Span, width: number, kind: 'max' | 'mean'): Float32Array {
  const perColumn = lengthOf(view) / step / width;
  return Float32Array.from({ length: width }, (_, x) => {
    const from = Math.floor(view.start / step + x * perColumn);
    if (from < 0 || from >= values.length) return Number.NaN;
    const to = Math.min(values.length, Math.max(from + 1, Math.floor(view.start / step + (x + 1) * perColumn)));
    let [greatest, total] = [0, 0];
    for (let i = from; i < to; i++) {
      total += values[i];
      if (values[i] > greatest) greatest = values[i];
    }
    return kind === 'max' ? greatest : total / (to - from);
  });
}

/** The overlaps as bands of full height, each at least a pixel wide. */
function bandsOf({ width, height, scale }: Surface, view: Span, segments: readonly Span[]): Path2D {
  const bands = new Path2D();
  for (const { start, end } of segments) {
    if (end < view.start || start > view.end) continue;
    const [left, right] = [start, end].map((time) => Math.round(width * shareAlong(view, time)));
    bands.rect(left, 0, Math.max(scale, right - left), height);
  }
  return bands;
}

/** Fills a shape in grey, and in the overlap's colour inside the bands. */
function fillMarked({ context, colour }: Surface, shape: Path2D, bands: Path2D): void {
  context.save();
  context.fillStyle = colour('wave');
  context.fill(shape);
  context.fillStyle = colour('overlap');
  context.clip(bands);
  context.fill(shape);
  context.globalAlpha = BAND_OPACITY;
  context.fill(bands);
  context.restore();
}

export function drawWaveform(surface: Surface, view: Span, peaks: Peaks, segments: readonly Span[]): void {
  const { width, height, scale } = surface;
  const [above, below = above] = peaks.sides.map((side) => columnsOf(side, peaks.step, view, width, 'mean'));
  const middle = height / 2;
  const inView = max([...above, ...below]) ?? 0;
  const top = Math.max(QUIET, peaks.top / MAX_GAIN, Math.min(peaks.top, inView));
  const reach = (peak: number) => scale / 2 + 0.9 * middle * Math.min(1, peak / top) ** LOUDNESS_POWER;
  const shape = new Path2D();
  for (let x = 0; x < width; x++) shape.lineTo(x, middle - reach(above[x] || 0));
  for (let x = width - 1; x >= 0; x--) shape.lineTo(x, middle + reach(below[x] || 0));
  fillMarked(surface, shape, bandsOf(surface, view, segments));
}

export function drawScores(
  surface: Surface,
  view: Span,
  { values, step, threshold }: { values: Float32Array; step: number; threshold: number },
  segments: readonly Span[],
): void {
  const { context, width, height, scale, colour } = surface;
  const yOf = (score: number) => height - scale - score * (height - 6 * scale);
  const shape = new Path2D(`M0 ${height}`);
  for (const [x, score] of columnsOf(values, step, view, width, 'max').entries()) {
    shape.lineTo(x, Number.isNaN(score) ? height : yOf(score));
  }
  shape.lineTo(width, height);
  fillMarked(surface, shape, bandsOf(surface, view, segments));
  context.strokeStyle = colour('muted');
  context.lineWidth = scale;
  context.setLineDash([4 * scale, 4 * scale]);
  context.stroke(new Path2D(`M0 ${Math.round(yOf(threshold)) + scale / 2}H${width}`));
}

/** One person's turns as bars, over a faint band for each overlap. */
export function drawTurns(
  surface: Surface,
  view: Span,
  turns: readonly Span[],
  fill: string,
  segments: readonly Span[],
): void {
  const { context, width, height, scale, colour } = surface;
  context.fillStyle = colour('overlap');
  context.globalAlpha = BAND_OPACITY;
  context.fill(bandsOf(surface, view, segments));
  context.globalAlpha = 1;
  context.fillStyle = fill;
  context.beginPath();
  for (const { start, end } of spansNear(turns, view)) {
    const [left, right] = [start, end].map((time) => width * shareAlong(view, time));
    context.roundRect(left, 3 * scale, Math.max(scale, right - left), height - 6 * scale, 3 * scale);
  }
  context.fill();
}

/** Overlaps that are narrower than a pixel add up in it, so that a long recording shows where they are dense. */
export function drawDensity(
  { context, width, height, colour }: Surface,
  duration: number,
  segments: readonly Span[],
): void {
  const cover = secondsByPart(segments, duration, width);
  const densest = Math.max(...cover);
  context.fillStyle = colour('overlap');
  for (const [x, seconds] of cover.entries()) {
    context.globalAlpha = seconds > 0 ? Math.sqrt(seconds / densest) : 0;
    context.fillRect(x, 0, 1, height);
  }
}
