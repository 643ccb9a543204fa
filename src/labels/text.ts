// The summary for a person at a terminal.
import { lengthOf, secondsByPart } from '../timeline/spans.ts';
import { shareOf, type Totals } from '../timeline/statistics.ts';
import type { OverlapResult, OverlapSegment, TalkOver } from '../timeline/types.ts';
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
    if (result.verdict) return `${result.verdict}  ${headline(result)}\n`;
    return `${describe(result, regionTable(regionsOf(result, regions), regions !== 'overlap'))}\n`;
  },
};

/** A segment as it closes. `liveSummary` follows the last one. */
export const liveLine = (segment: OverlapSegment): string =>
  `${regionCells({ ...segment, kind: 'overlap' }, false)
    .join('  ')
    .trimEnd()}\n`;

export const liveSummary = (result: OverlapResult): string => describe(result, []);

/** The line that follows several recordings. */
export function corpusTotals({
  recordings,
  failures,
  duration,
  speechSeconds,
  overlapSeconds,
  verdicts,
  talkOver,
}: Totals): string {
  const parts = [
    `${formatCount(recordings, 'recording')} (${formatClock(duration, 0)})`,
    `${formatPercent(shareOf(overlapSeconds, speechSeconds))} of the speech is overlapped`,
    ...(verdicts.pass + verdicts.fail > 0 ? [`${verdicts.pass} pass and ${verdicts.fail} fail`] : []),
    ...(failures > 0 ? [`${failures} could not be read`] : []),
  ];
  return `In all: ${parts.join(', ')}\n${indented(talkOver.map(talkOverLine))}`;
}

function describe(result: OverlapResult, table: readonly string[]): string {
  const details = [timeline(result), ...(result.talkOver ?? []).map(talkOverLine), ...table];
  return `${headline(result)}\n${indented(details)}`;
}

const indented = (lines: readonly string[]): string => lines.map((line) => `  ${line}\n`).join('');

const talkOverLine = ({ speaker, over, count, seconds }: TalkOver): string =>
  printable(`${speaker} came in on ${over} ${formatCount(count, 'time')} (${seconds.toFixed(1)} s)`);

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
  const spoken = secondsByPart(speech, duration, TIMELINE_CELLS);
  const cells = secondsByPart(segments, duration, TIMELINE_CELLS).map((seconds, cell) => {
    const share = (seconds * TIMELINE_CELLS) / duration;
    if (share > 0) return BARS[Math.min(BARS.length - 1, Math.floor(share * BARS.length))];
    return spoken[cell] > 0 ? '▁' : '·';
  });
  return `0:00 ${cells.join('')} ${formatClock(duration, 0)}`;
}

function regionTable(regions: readonly Region[], showKind: boolean): string[] {
  if (regions.length === 0) return [];
  const rows = regions.map((region) => regionCells(region, showKind));
  const speakers = regions.some((region) => region.speakers?.length) ? 'speakers' : '';
  return formatTable([['start', 'end', 'length', 'score', ...(showKind ? ['kind'] : []), speakers], ...rows], [4, 5]);
}

const regionCells = (region: Region, showKind: boolean): string[] => [
  formatClock(region.start),
  formatClock(region.end),
  `${lengthOf(region).toFixed(2)} s`,
  region.score?.toFixed(2) ?? '',
  ...(showKind ? [region.kind] : []),
  printable(region.speakers?.join(' + ') ?? ''),
];
