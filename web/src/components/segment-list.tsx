import { useLayoutEffect, useState } from 'preact/hooks';
import { formatClock } from '../../../src/labels/numbers.ts';
import { formatLength, formatWhole } from '../../../src/report/wording.ts';
import { lengthOf } from '../../../src/timeline/spans.ts';
import type { OverlapResult, OverlapSegment } from '../../../src/timeline/types.ts';
import { current, playSegment } from '../state/navigation.ts';
import { Button } from './buttons.tsx';

const PAGE = 20;

const whoIn = ({ speakers: [first, ...joiners] = [] }: OverlapSegment): string | undefined =>
  joiners.length > 0 ? `${joiners.join(', ')} over ${first}` : first;

export function SegmentList({ result: { file, segments, speechSeconds } }: { result: OverlapResult }) {
  const [wantedPage, setPage] = useState(0);
  const index = current.value;
  useLayoutEffect(() => setPage(0), [file]);
  useLayoutEffect(() => {
    if (index >= 0) setPage(Math.floor(index / PAGE));
  }, [index]);
  const lastPage = Math.max(0, Math.ceil(segments.length / PAGE) - 1);
  const page = Math.min(wantedPage, lastPage);
  const first = page * PAGE;
  const shown = segments.slice(first, first + PAGE);
  return (
    <section class="card segments" aria-label="Overlaps">
      <header>
        <h2>Overlaps</h2>
        <p class="keys">
          <kbd>←</kbd> <kbd>→</kbd> step <kbd>Space</kbd> play <kbd>−</kbd> <kbd>+</kbd> zoom
        </p>
        {lastPage > 0 && (
          <div class="actions">
            <span class="lead">{`${first + 1}–${first + shown.length} of ${formatWhole(segments.length)}`}</span>
            <Button
              icon="previous"
              label="Earlier overlaps"
              look="quiet"
              disabled={page === 0}
              onClick={() => setPage(page - 1)}
            />
            <Button
              icon="next"
              label="Later overlaps"
              look="quiet"
              disabled={page === lastPage}
              onClick={() => setPage(page + 1)}
            />
          </div>
        )}
      </header>
      {segments.length === 0 && (
        <p class="lead">
          {speechSeconds > 0 ? 'Nobody talks over anybody, at this threshold.' : 'No speech was heard.'}
        </p>
      )}
      <ol start={first + 1}>
        {shown.map((segment, offset) => (
          <li key={offset}>
            <button type="button" aria-current={first + offset === index} onClick={() => playSegment(first + offset)}>
              <strong>{formatClock(segment.start)}</strong>
              <span>{formatLength(lengthOf(segment))}</span>
              <small title={whoIn(segment)}>{whoIn(segment) ?? `score ${segment.score.toFixed(2)}`}</small>
            </button>
          </li>
        ))}
      </ol>
      <p class="spoken" aria-live="polite">
        {index >= 0 && `Overlap ${index + 1} of ${segments.length}, at ${formatClock(segments[index].start, 0)}`}
      </p>
    </section>
  );
}
