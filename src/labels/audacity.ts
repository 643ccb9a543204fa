// Reads Audacity's label track: start, end and text, between tabs.
import type { Turn } from '../timeline/types.ts';
import { checkedSpan, isDecimal, LineError, parseDecimal, parseLines } from './lines.ts';

const EXPECTED = 'an Audacity label: start, end and text, between tabs';

/** A label with a frequency range has a second line, which starts with a backslash. A comment may start with "; ". */
const NO_LABEL = /^(\\|;\s*\p{L})/u;

/** Each label's text is taken for its speaker. Point labels are left out. `file` is for errors. */
export function readAudacity(text: string, file = 'labels'): Turn[] {
  const labels = parseLines(text, file, { expected: EXPECTED, ignored: NO_LABEL, parse: parseLabel });
  // Labels are typed one by one, so "ann" and "Ann." are Ann too.
  const keyOf = (speaker: string) => speaker.normalize('NFKC').toLowerCase().replace(/\.$/, '');
  const spellings = new Map(labels.toReversed().map(({ speaker }) => [keyOf(speaker), speaker]));
  return labels
    .filter(({ start, end }) => end > start)
    .map((label) => ({ ...label, speaker: spellings.get(keyOf(label.speaker)) ?? label.speaker }));
}

/** Tabs as Audacity writes them, or what a spreadsheet or a typist put in their place. */
function separatorOf(line: string): RegExp {
  if (/^"?-?[\d.,]+"?;/.test(line)) return /;/;
  if (/^("?-?[\d.]+"?,){2}/.test(line)) return /,/;
  return /\s+/;
}

function parseLabel(line: string): Turn | undefined {
  const [first, second, ...words] = line.split(separatorOf(line)).map((field) => field.trim().replace(/^"|"$/g, ''));
  if (!isDecimal(first) || !isDecimal(second)) return undefined;
  const span = checkedSpan(parseDecimal(first), parseDecimal(second));
  const speaker = words.join(' ').trim();
  if (speaker === '' && span.end > span.start) {
    throw new LineError('the label has no text; name it after its speaker, or "overlap"');
  }
  return { ...span, speaker };
}
