// The summary for a person at a terminal.
import { lengthOf } from '../timeline/spans.ts';
import type { OverlapResult, Span } from '../timeline/types.ts';
import type { OutputFormat } from './format.ts';
import { printable } from './names.ts';
import { formatClock, formatCount, formatPercent } from './numbers.ts';
import { type Region, regionsOf } from './regions.ts';
import { formatTable } from './table.ts';

const TIMELINE_CELLS = 60;
const BARS = '▂▃▄▅▆▇█';

export const text: OutputFormat = {
  title: 'Text',
  extension: '.txt',
  mediaType: 'text/plain',
  shareable: true,
  write(result, { regions = 'overlap' } = {}) {
    const details = [timeline(result), ...regionTable(regionsOf(result, regions), regions !== 'overlap')];
    return `${headline(result)}\n${details.map((line) => `  ${line}\n`).join('')}\n`;
  },
};

function headline({ file, segments, overlapShare, overlapSeconds, speechSeconds, truncated }: OverlapResult): string {
  const amount = `${overlapSeconds.toFixed(1)} s of ${speechSeconds.toFixed(1)} s`;
  const finding =
    segments.length > 0
      ? `${formatPercent(overlapShare)} of the speech is overlapped (${amount}, ${formatCount(segments.length, 'segment')})`
      : `no overlap (${formatPercent(0)} of ${speechSeconds.toFixed(1)} s of speech)`;
  return `${printable(file)}: ${finding}${truncated ? '; the file is truncated' : ''}`;
}

/** A dot is silence and a low line is speech. A bar rises with the share of its time that is overlapped. */
function timeline({ duration, segments, speech }: OverlapResult): string {
  const spoken = coverage(speech, duration);
  const cells = coverage(segments, duration).map((share, cell) => {
    if (share > 0) return BARS[Math.min(BARS.length - 1, Math.floor(share * BARS.length))];
    return spoken[cell] > 0 ? '▁' : '·';
  });
  return `0:00 ${cells.join('')} ${formatClock(duration, 0)}`;
}

/** The share of each cell of the timeline that the spans cover. */
function coverage(spans: readonly Span[], duration: number): number[] {
  const shares = new Array<number>(TIMELINE_CELLS).fill(0);
  for (const span of spans) {
    const [start, end] = [span.start, span.end].map((time) => (time / duration) * TIMELINE_CELLS);
    for (let cell = Math.floor(start); cell < Math.min(end, TIMELINE_CELLS); cell++) {
      shares[cell] += Math.min(end, cell + 1) - Math.max(start, cell);
    }
  }
  return shares;
}

function regionTable(regions: readonly Region[], showKind: boolean): string[] {
  if (regions.length === 0) return [];
  const rows = regions.map((region) => [
    formatClock(region.start),
    formatClock(region.end),
    `${lengthOf(region).toFixed(2)} s`,
    region.score?.toFixed(2) ?? '',
    ...(showKind ? [region.kind] : []),
    printable(region.speakers?.join(' + ') ?? ''),
  ]);
  const speakers = regions.some((region) => region.speakers?.length) ? 'speakers' : '';
  return formatTable([['start', 'end', 'length', 'score', ...(showKind ? ['kind'] : []), speakers], ...rows], [4, 5]);
}
