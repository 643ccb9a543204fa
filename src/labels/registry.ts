import { UsageError } from '../errors.ts';
import type { OverlapResult } from '../timeline/types.ts';
import { csv, speakers, summary } from './csv.ts';
import { elan } from './elan.ts';
import type { FormatOptions, OutputFormat } from './format.ts';
import { json } from './json.ts';
import { audacity, audition, premiere, reaper, resolve, webvtt } from './markers.ts';
import { baseName } from './names.ts';
import { rttm } from './rttm.ts';
import { text } from './text.ts';
import { textgrid } from './textgrid.ts';
import { FrameClock } from './timecode.ts';

export const FORMATS = {
  text,
  json,
  rttm,
  csv,
  summary,
  speakers,
  audacity,
  textgrid,
  elan,
  webvtt,
  reaper,
  audition,
  resolve,
  premiere,
} satisfies Record<string, OutputFormat>;

/** One of `FORMAT_NAMES`. */
export type FormatName = keyof typeof FORMATS;

/** The formats that `formatResult` writes. */
export const FORMAT_NAMES = Object.keys(FORMATS) as FormatName[];

/** Other names that people type, most of them extensions. */
const ALIASES = new Map<string, FormatName>([
  ['txt', 'text'],
  ['jsonl', 'json'],
  ['ndjson', 'json'],
  ['labels', 'audacity'],
  ['praat', 'textgrid'],
  ['eaf', 'elan'],
  ['vtt', 'webvtt'],
  ['edl', 'resolve'],
  ['davinci', 'resolve'],
  ['xml', 'premiere'],
]);

/** The format that a name or an extension such as ".TextGrid" stands for, in any letter case. */
export function findFormat(nameOrExtension: string): FormatName | undefined {
  const wanted = nameOrExtension.toLowerCase().replace(/^\./, '');
  return FORMAT_NAMES.find((name) => name === wanted) ?? ALIASES.get(wanted);
}

/** The format that a file's extension stands for. Two that go together count as one: "talk.reaper.csv". */
export function formatOfFile(path: string): FormatName | undefined {
  const name = baseName(path).toLowerCase();
  const double = FORMAT_NAMES.find(
    (format) => /.\./.test(FORMATS[format].extension) && name.endsWith(FORMATS[format].extension),
  );
  return double ?? findFormat(/.(\.\w+)$/.exec(name)?.[1] ?? '');
}

/** Refuses options that are faulty, or that the format would ignore, before any recording is heard. */
export function checkFormatOptions(format: FormatName, options: FormatOptions): void {
  if (options.frameRate === undefined && options.startTimecode === undefined) return;
  if (format !== 'resolve' && format !== 'premiere') {
    throw new UsageError('a frame rate or a start timecode needs the format resolve or premiere');
  }
  new FrameClock(options);
}

/** The whole text of a file that holds one result. */
export function formatResult(result: OverlapResult, format: FormatName, options?: FormatOptions): string {
  const name = findFormat(format);
  if (!name) throw new UsageError(`unknown format "${format}"; choose from ${FORMAT_NAMES.join(', ')}`);
  return (FORMATS[name].header ?? '') + FORMATS[name].write(result, options);
}
