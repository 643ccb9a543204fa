import { UsageError } from '../errors.ts';
import type { OverlapResult } from '../timeline/types.ts';
import { audacity } from './audacity.ts';
import { csv, summary } from './csv.ts';
import { elan } from './elan.ts';
import type { FormatOptions, OutputFormat } from './format.ts';
import { json } from './json.ts';
import { rttm } from './rttm.ts';
import { text } from './text.ts';
import { textgrid } from './textgrid.ts';
import { webvtt } from './webvtt.ts';

export const FORMATS = { text, json, rttm, csv, summary, audacity, textgrid, elan, webvtt } satisfies Record<
  string,
  OutputFormat
>;

export type FormatName = keyof typeof FORMATS;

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
]);

/** The format that a name or an extension such as ".TextGrid" stands for, in any letter case. */
export function findFormat(nameOrExtension: string): FormatName | undefined {
  const wanted = nameOrExtension.toLowerCase().replace(/^\./, '');
  return FORMAT_NAMES.find((name) => name === wanted) ?? ALIASES.get(wanted);
}

/** The whole text of a file that holds one result. */
export function formatResult(result: OverlapResult, format: FormatName, options?: FormatOptions): string {
  const name = findFormat(format);
  if (!name) throw new UsageError(`unknown format "${format}"; choose from ${FORMAT_NAMES.join(', ')}`);
  return (FORMATS[name].header ?? '') + FORMATS[name].write(result, options);
}
