import type { ComponentChildren } from 'preact';
import { formatClock } from '../../../src/formats/numbers.ts';
import { lengthOf } from '../../../src/timeline/spans.ts';
import type { OverlapResult, Span } from '../../../src/timeline/types.ts';
import type { Hearing } from '../worker/hear.ts';
import { Canvas } from './canvas.tsx';
import { drawScores, drawWaveform, shareAlong } from './drawing.ts';

const TICK_SECONDS = [0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 14400];
const MAX_TICKS = 7;

/** The style that lays an element over a stretch of a view. */
export const placeOver = (view: Span, span: Span) => ({
  left: `${100 * shareAlong(view, span.start)}%`,
  width: `${(100 * lengthOf(span)) / lengthOf(view)}%`,
});

export function Lane({ kind, label, children }: { kind: string; label: string; children: ComponentChildren }) {
  return (
    <div class={`lane ${kind}`}>
      {children}
      <span class="label">{label}</span>
    </div>
  );
}

/** The waveform and the score, with the overlaps marked on both. */
export function SignalLanes({ view, hearing, result }: { view: Span; hearing: Hearing; result: OverlapResult }) {
  const { frames, step } = hearing.analysis;
  const scores = { values: frames.overlap, step, threshold: result.threshold };
  return (
    <>
      <Lane kind="waveform" label="Waveform">
        <Canvas draw={(surface) => drawWaveform(surface, view, hearing.peaks, result.segments)} />
      </Lane>
      <Lane kind="score" label="Score">
        <Canvas draw={(surface) => drawScores(surface, view, scores, result.segments)} />
      </Lane>
    </>
  );
}

export function TimeAxis({ view }: { view: Span }) {
  const step = TICK_SECONDS.find((seconds) => lengthOf(view) / seconds <= MAX_TICKS) ?? lengthOf(view) / MAX_TICKS;
  const first = Math.max(0, Math.ceil(view.start / step));
  const times = Array.from({ length: MAX_TICKS }, (_, index) => (first + index) * step);
  return (
    <div class="axis" aria-hidden="true">
      {times
        .filter((time) => shareAlong(view, time) < 0.92)
        .map((time) => (
          <span key={time} style={{ left: `${100 * shareAlong(view, time)}%` }}>
            {formatClock(time, step < 1 ? 1 : 0)}
          </span>
        ))}
    </div>
  );
}
