// Audacity's label track: start, end and text, between tabs.
import type { Turn } from '../timeline/types.ts';
import type { OutputFormat } from './format.ts';
import { checkedSpan, isDecimal, LineError, parseDecimal, parseLines } from './lines.ts';
import { printable } from './names.ts';
import { labelOf, regionsOf } from './regions.ts';

const EXPECTED = 'an Audacity label: start, end and text, between tabs';

/** A label with a frequency range has a second line, which starts with a backslash. */
const FREQUENCY_LINE = /^\\/;

/** Each label's text is taken for its speaker. Point labels are left out. `file` is for errors. */
export const readAudacity = (text: string, file = 'labels'): Turn[] =>
  parseLines(text, file, { expected: EXPECTED, ignored: FREQUENCY_LINE, parse: parseLabel }).filter(
    ({ start, end }) => end > start,
  );

function parseLabel(line: string): Turn | undefined {
  const [first, second, ...words] = line.split(/\s+/);
  if (!isDecimal(first)) return undefined;
  if (!isDecimal(second)) {
    if (/^\S+\t/.test(line)) throw new LineError(`expected ${EXPECTED}`);
    return undefined;
  }
  const span = checkedSpan(parseDecimal(first), parseDecimal(second));
  if (words.length === 0 && span.end > span.start) {
    throw new LineError('the label has no text; name it after its speaker, or "overlap"');
  }
  return { ...span, speaker: words.join(' ') };
}

export const audacity: OutputFormat = {
  title: 'Audacity labels',
  // Not plain .txt, which is often a transcript's name.
  extension: '.labels.txt',
  mediaType: 'text/plain',
  shareable: false,
  write: (result, { regions } = {}) =>
    regionsOf(result, regions)
      .map((region) => `${region.start.toFixed(6)}\t${region.end.toFixed(6)}\t${printable(labelOf(region))}\n`)
      .join(''),
};
