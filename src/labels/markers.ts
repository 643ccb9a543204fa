// Markers for audio and video editors, and cues for players.
import { lengthOf } from '../timeline/spans.ts';
import type { OverlapResult, Span } from '../timeline/types.ts';
import { notFormula, writeCsv } from './csv.ts';
import { type FormatOptions, type OutputFormat, warningOf } from './format.ts';
import { baseName, escapeMarkup, printable, stemOf } from './names.ts';
import { formatClock, formatTimestamp } from './numbers.ts';
import { labelOf, type Region, regionsOf } from './regions.ts';
import { FrameClock } from './timecode.ts';

/** One of no length marks a point. */
interface Marker extends Span {
  name: string;
}

const markerOf = (region: Region): Marker => ({ ...region, name: printable(labelOf(region)) });

function markersOf(result: OverlapResult, { regions }: FormatOptions = {}): Marker[] {
  const warning = warningOf(result);
  const notes = warning ? [{ start: 0, end: 0, name: printable(`warning: ${warning}`) }] : [];
  return [...notes, ...regionsOf(result, regions).map(markerOf)];
}

const clock = (seconds: number): string => formatClock(seconds, 3);

const audacityLine = ({ start, end, name }: Marker): string => `${start.toFixed(6)}\t${end.toFixed(6)}\t${name}\n`;

export const audacity: OutputFormat = {
  title: 'Audacity labels',
  // Not plain .txt, which is often a transcript's name.
  extension: '.labels.txt',
  mediaType: 'text/plain',
  shareable: false,
  write: (result, options) => markersOf(result, options).map(audacityLine).join(''),
  writeSegment: (segment) => audacityLine(markerOf({ ...segment, kind: 'overlap' })),
};

export const reaper: OutputFormat = {
  title: 'Reaper regions',
  extension: '.reaper.csv',
  mediaType: 'text/csv',
  shareable: false,
  header: writeCsv([['#', 'Name', 'Start', 'End', 'Length']]),
  write: (result, options) =>
    writeCsv(
      markersOf(result, options).map(({ start, end, name }, index) =>
        end > start
          ? [`R${index + 1}`, name, clock(start), clock(end), clock(end - start)]
          : [`M${index + 1}`, name, clock(start), '', ''],
      ),
    ),
};

/** Audition wants tabs, though it names the file .csv. */
export const audition: OutputFormat = {
  title: 'Audition markers',
  extension: '.audition.csv',
  mediaType: 'text/csv',
  shareable: false,
  header: 'Name\tStart\tDuration\tTime Format\tType\tDescription\n',
  write: (result, options) =>
    markersOf(result, options)
      .map(
        (marker) => `${notFormula(marker.name)}\t${clock(marker.start)}\t${clock(lengthOf(marker))}\tdecimal\tCue\t\n`,
      )
      .join(''),
};

/** A CMX 3600 edit list. Each marker is an event of one frame, and the line below it has its name and its length. */
export const resolve: OutputFormat = {
  title: 'DaVinci Resolve markers',
  extension: '.edl',
  mediaType: 'text/plain',
  shareable: false,
  write(result, options = {}) {
    const frames = new FrameClock({ ...options, startTimecode: options.startTimecode ?? '01:00:00:00' });
    const events = markersOf(result, options).map(({ start, end, name }, index) => {
      const first = frames.framesIn(start);
      const times = `${frames.timecodeOf(first)} ${frames.timecodeOf(first + 1)}`;
      const length = Math.max(1, frames.framesIn(end) - first);
      return `${String(index + 1).padStart(3, '0')}  001      V     C        ${times} ${times}  \n |C:ResolveColorRed |M:${name.replaceAll('|', '%7C')} |D:${length}\n\n`;
    });
    return `TITLE: ${printable(stemOf(result.file))}\nFCM: ${frames.dropped ? '' : 'NON-'}DROP FRAME\n\n${events.join('')}`;
  },
};

/** Final Cut Pro 7 XML: a sequence that holds the recording and the markers. */
export const premiere: OutputFormat = {
  title: 'Premiere markers',
  extension: '.xml',
  mediaType: 'application/xml',
  shareable: false,
  write(result, options = {}) {
    const frames = new FrameClock(options);
    const rate = `<rate><timebase>${frames.base}</timebase><ntsc>${frames.isNtsc ? 'TRUE' : 'FALSE'}</ntsc></rate>`;
    const length = Math.max(1, frames.framesIn(result.duration));
    const item = (name: string) => `<name>${escapeMarkup(name)}</name><duration>${length}</duration>${rate}`;
    const url = options.media?.absolute.replace('file:///', 'file://localhost/');
    const markers = markersOf(result, options).map(({ start, end, name }) => {
      const first = frames.framesIn(start);
      const out = end > start ? Math.max(first + 1, frames.framesIn(end)) : -1;
      return `    <marker><name>${escapeMarkup(name)}</name><comment/><in>${first}</in><out>${out}</out></marker>\n`;
    });
    return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE xmeml>
<xmeml version="4">
  <sequence id="sequence-1">
    ${item(stemOf(result.file))}
    <timecode>
      ${rate}<string>${frames.timecodeOf(0)}</string><frame>${frames.first}</frame>
      <displayformat>${frames.dropped ? 'DF' : 'NDF'}</displayformat>
    </timecode>
    <media><audio><track>
      <clipitem id="clipitem-1">
        ${item(baseName(result.file))}
        <start>0</start><end>${length}</end><in>0</in><out>${length}</out>
        <file id="file-1">
          ${item(baseName(result.file))}
          <pathurl>${escapeMarkup(url ?? encodeURIComponent(baseName(result.file)))}</pathurl>
          <media><audio/></media>
        </file>
        <sourcetrack><mediatype>audio</mediatype><trackindex>1</trackindex></sourcetrack>
      </clipitem>
    </track></audio></media>
${markers.join('')}  </sequence>
</xmeml>
`;
  },
};

export const webvtt: OutputFormat = {
  title: 'WebVTT',
  extension: '.vtt',
  mediaType: 'text/vtt',
  shareable: false,
  write(result, options) {
    const blocks = markersOf(result, options).map(({ start, end, name }) =>
      end > start
        ? `\n${formatTimestamp(start)} --> ${formatTimestamp(end)}\n${escapeMarkup(name)}\n`
        : `\nNOTE ${escapeMarkup(name)}\n`,
    );
    return `WEBVTT\n${blocks.join('')}`;
  },
};
