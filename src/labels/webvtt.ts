import type { OutputFormat } from './format.ts';
import { escapeMarkup } from './markup.ts';
import { formatTimestamp } from './numbers.ts';
import { labelOf, type Region, regionsOf } from './regions.ts';

const cue = (region: Region): string =>
  `\n${formatTimestamp(region.start)} --> ${formatTimestamp(region.end)}\n${escapeMarkup(labelOf(region))}\n`;

export const webvtt: OutputFormat = {
  title: 'WebVTT',
  extension: '.vtt',
  mediaType: 'text/vtt',
  shareable: false,
  write: (result, { regions } = {}) => `WEBVTT\n${regionsOf(result, regions).map(cue).join('')}`,
};
