// NIST's Unpartitioned Evaluation Map, which lists the time to score: recording, channel, start, end.
import { groupByKey } from '../groups.ts';
import type { Span } from '../timeline/types.ts';
import { checkedSpan, isDecimal, LineError, parseDecimal, parseLines } from './lines.ts';
import { escapeWord, unescapeWord } from './names.ts';

const EXPECTED = 'recording channel start end';

/** The scored spans of each recording. `file` is for errors. */
export const readUem = (text: string, file = 'UEM'): Map<string, Span[]> =>
  groupByKey(parseLines(text, file, { expected: EXPECTED, parse: parseSpan }));

function parseSpan(line: string): [string, Span] | undefined {
  const fields = line.split(/\s+/);
  const times = fields.slice(-2);
  if (fields.length < 3 || fields.filter(isDecimal).length < 2) return undefined;
  if (fields.length < 4 || !times.every(isDecimal)) throw new LineError(`expected ${EXPECTED}`);
  return [unescapeWord(fields.slice(0, -3).join(' ')), checkedSpan(parseDecimal(times[0]), parseDecimal(times[1]))];
}

export const writeUem = (id: string, spans: readonly Span[]): string =>
  spans.map(({ start, end }) => `${escapeWord(id)} 1 ${start.toFixed(3)} ${end.toFixed(3)}\n`).join('');
