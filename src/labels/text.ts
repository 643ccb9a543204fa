// The summary for a person at a terminal.
import { lengthOf, secondsByPart } from '../timeline/spans.ts';
import { shareOf, type Totals } from '../timeline/statistics.ts';
import { OVERLAP_TYPES, type OverlapResult, type Span, type TalkOver, type TrackUse } from '../timeline/types.ts';
import { type FormatOptions, type OutputFormat, warningOf } from './format.ts';
import { printable } from './names.ts';
import { formatClock, formatCount, formatPercent, formatTable } from './numbers.ts';
import { peopleOf } from './people.ts';
import { type Region, regionsOf, whoOf } from './regions.ts';

const TIMELINE_CELLS = 60;
const BARS = '▂▃▄▅▆▇█';

export const text: OutputFormat = {
  title: 'Text',
  extension: '.txt',
  mediaType: 'text/plain',
  shareable: true,
  write(result, options = {}) {
    if (result.verdict) return `${result.verdict}  ${headline(result)}\n`;
    const { regions = 'overlap' } = options;
    const table = regionTable(regionsOf(result, regions), regions === 'clean' || regions === 'both');
    return `${describe(result, options, table)}\n`;
  },
  writeSegment: (segment) =>
    `${Object.values(regionCells({ ...segment, kind: 'overlap' }, false))
      .filter(Boolean)
      .join('  ')}\n`,
  writeEnd: (result, options = {}) => describe(result, options, []),
};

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

function describe(result: OverlapResult, { channelNames }: FormatOptions, table: readonly string[]): string {
  const { channels, tracks, turns, talkOver = [], segments } = result;
  const details = [
    timeline(result),
    channelNames && channels === 'mix' && 'heard as a mix, so the channel names were not used',
    tracks && `tracks: ${tracks.map(trackNote).join('; ')}`,
    turns?.length && talkTimeLine(result),
    ...talkOver.map(talkOverLine),
    ...table,
    segments.some(({ guessed }) => guessed?.length) && 'A name with "?" is a guess.',
  ];
  return `${headline(result)}\n${indented(details.filter((line) => typeof line === 'string'))}`;
}

const indented = (lines: readonly string[]): string => lines.map((line) => `  ${printable(line)}\n`).join('');

function trackNote({ track, name, used, reason, offset }: TrackUse): string {
  const use = used ? `used${offset ? `, moved by ${offset} s` : ''}` : `left out${reason ? ` (${reason})` : ''}`;
  return `${track}${name ? ` "${name}"` : ''} ${use}`;
}

function talkTimeLine(result: OverlapResult): string {
  const people = peopleOf(result).map(({ speaker, talkShare }) => `${speaker} ${formatPercent(talkShare, 0)}`);
  return `talk time${result.channels === 'separate' ? ', by channel' : ''}: ${people.join(', ')}`;
}

function talkOverLine({ speaker, over, types = {}, ...all }: TalkOver): string {
  const amount = ({ count, seconds }: typeof all, noun: string) =>
    `${formatCount(count, noun)} (${seconds.toFixed(1)} s)`;
  const byType = OVERLAP_TYPES.flatMap((type) => (types[type] ? amount(types[type], type) : []));
  return `${speaker} came in on ${over} ${amount(all, 'time')}${byType.length > 0 ? `: ${byType.join(', ')}` : ''}`;
}

function headline(result: OverlapResult): string {
  const { file, segments, overlapSeconds, speechSeconds } = result;
  const share = formatPercent(shareOf(overlapSeconds, speechSeconds));
  const amount = `${overlapSeconds.toFixed(1)} s of ${speechSeconds.toFixed(1)} s`;
  const finding =
    segments.length > 0
      ? `${share} of the speech is overlapped (${amount}, ${formatCount(segments.length, 'segment')})`
      : `no overlap (${share} of ${speechSeconds.toFixed(1)} s of speech)`;
  const warning = warningOf(result);
  return printable(`${file}: ${finding}${warning ? `; ${warning}` : ''}`);
}

/** A dot is silence and a low line is speech. A bar rises with the share of its time that is overlapped. */
function timeline({ start: from = 0, duration, segments, speech }: OverlapResult): string {
  const length = duration - from;
  const byCell = (spans: readonly Span[]) =>
    secondsByPart(
      spans.map(({ start, end }) => ({ start: Math.max(0, start - from), end: end - from })),
      length,
      TIMELINE_CELLS,
    );
  const spoken = byCell(speech);
  const cells = byCell(segments).map((seconds, cell) => {
    const share = (seconds * TIMELINE_CELLS) / length;
    if (share > 0) return BARS[Math.min(BARS.length - 1, Math.floor(share * BARS.length))];
    return spoken[cell] > 0 ? '▁' : '·';
  });
  return `${formatClock(from, 0)} ${cells.join('')} ${formatClock(duration, 0)}`;
}

/** Columns that would be empty are left out. */
function regionTable(regions: readonly Region[], showKind: boolean): string[] {
  if (regions.length === 0) return [];
  const rows = regions.map((region) => regionCells(region, showKind));
  const columns = Object.keys(rows[0]).filter((column) => rows.some((row) => row[column]));
  const words = ['kind', 'type', 'speakers'].map((column) => columns.indexOf(column));
  return formatTable([columns, ...rows.map((row) => columns.map((column) => row[column]))], words);
}

const regionCells = (region: Region, showKind: boolean): Record<string, string> => ({
  start: formatClock(region.start),
  end: formatClock(region.end),
  length: `${lengthOf(region).toFixed(2)} s`,
  score: region.score?.toFixed(2) ?? '',
  kind: showKind ? region.kind : '',
  type: region.type ?? '',
  speakers: printable(whoOf(region)),
});
