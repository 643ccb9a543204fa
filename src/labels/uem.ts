// NIST's Unpartitioned Evaluation Map, which lists the time to score: recording, channel, start, end.
import { groupByKey } from '../groups.ts';
import type { Span } from '../timeline/types.ts';
import { checkedSpan, checkNames, isDecimal, LineError, nistFields, parseDecimal, parseLines } from './lines.ts';
import { escapeWord, unescapeWord } from './names.ts';

const EXPECTED = 'recording channel start end';

/** The scored spans of each recording. `file` is for errors. */
export function readUem(text: string, file = 'UEM'): Map<string, Span[]> {
  const recordings = groupByKey(parseLines(text, file, { expected: EXPECTED, ignored: /^;/, parse: parseSpan }));
  checkNames(recordings.keys(), text, file);
  return recordings;
}

function parseSpan(line: string): [string, Span] | undefined {
  const fields = nistFields(line);
  const times = fields.slice(-2);
  if (fields.length < 3 || fields.filter(isDecimal).length < 2) return undefined;
  if (fields.length < 4 || !times.every(isDecimal)) throw new LineError(`expected ${EXPECTED}`);
  return [unescapeWord(fields.slice(0, -3).join(' ')), checkedSpan(parseDecimal(times[0]), parseDecimal(times[1]))];
}

/** The lines of a UEM file for one recording. */
export const writeUem = (id: string, spans: readonly Span[]): string =>
  spans.map(({ start, end }) => `${escapeWord(id)} 1 ${start.toFixed(3)} ${end.toFixed(3)}\n`).join('');
