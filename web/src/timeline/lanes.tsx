import type { ComponentChildren } from 'preact';
import { clockTicks } from '../../../src/report/charts/clock-ticks.ts';
import { lengthOf } from '../../../src/timeline/spans.ts';
import type { OverlapResult, Span } from '../../../src/timeline/types.ts';
import type { Hearing } from '../worker/hear.ts';
import { Canvas } from './canvas.tsx';
import { drawScores, drawWaveform, shareAlong } from './drawing.ts';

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
  return (
    <div class="axis" aria-hidden="true">
      {clockTicks(view, MAX_TICKS)
        .filter(({ time }) => shareAlong(view, time) < 0.92)
        .map(({ time, label }) => (
          <span key={time} style={{ left: `${100 * shareAlong(view, time)}%` }}>
            {label}
          </span>
        ))}
    </div>
  );
}
