import type { ComponentChildren } from 'preact';
import { useMemo } from 'preact/hooks';
import { clockTicks } from '../../../src/report/charts/axes.tsx';
import { lengthOf, spansBySpeaker } from '../../../src/timeline/spans.ts';
import { completeTurns } from '../../../src/timeline/talk-over.ts';
import type { OverlapResult, Span } from '../../../src/timeline/types.ts';
import type { Person } from '../state/recording.ts';
import type { Hearing } from '../worker/hear.ts';
import { Canvas } from './canvas.tsx';
import { drawScores, drawTurns, drawWaveform, shareAlong } from './drawing.ts';

const MAX_TICKS = 7;

type Signals = Pick<Hearing, 'analysis' | 'peaks'>;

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
export function SignalLanes({ view, hearing, result }: { view: Span; hearing: Signals; result: OverlapResult }) {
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

export function PeopleLanes({
  view,
  people,
  result,
}: {
  view: Span;
  people: readonly Person[];
  result: OverlapResult;
}) {
  const spans = useMemo(() => spansBySpeaker(result.turns ? completeTurns(result) : []), [result]);
  if (spans.size === 0) return null;
  return people.map(({ name, parts, colour }) => (
    <Lane key={parts[0]} kind="turns" label={name}>
      <Canvas draw={(surface) => drawTurns(surface, view, spans.get(name) ?? [], colour, result.segments)} />
    </Lane>
  ));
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
