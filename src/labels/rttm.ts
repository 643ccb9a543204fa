// NIST's Rich Transcription Time Marked format:
// type, recording, channel, start, duration, orthography, subtype, speaker, confidence, look-ahead.
import { groupByKey } from '../groups.ts';
import { lengthOf, roundTime } from '../timeline/spans.ts';
import type { OverlapResult, Turn } from '../timeline/types.ts';
import type { OutputFormat } from './format.ts';
import { checkedSpan, checkNames, isDecimal, LineError, nistFields, parseDecimal, parseLines } from './lines.ts';
import { escapeWord, stemOf, unescapeWord } from './names.ts';
import { regionsOf, turnsOf } from './regions.ts';

const EXPECTED = 'SPEAKER recording channel start duration <NA> <NA> speaker';
const COMMENT_OR_OTHER_TYPE =
  /^;|^(SPKR-INFO|SEGMENT|NOSCORE|NO_RT_METADATA|LEXEME|NON-LEX|NON-SPEECH|FILLER|EDIT|IP|SU|CB|A\/P)\s/i;

/** The turns of each recording. `file` is for errors. */
export function readRttm(text: string, file = 'RTTM'): Map<string, Turn[]> {
  const lines = parseLines(text, file, { expected: EXPECTED, ignored: COMMENT_OR_OTHER_TYPE, parse: parseTurn });
  checkNames(
    lines.flatMap(([id, { speaker }]) => [id, speaker]),
    text,
    file,
  );
  return groupByKey(lines);
}

function parseTurn(line: string): [string, Turn] | undefined {
  const fields = nistFields(line);
  if (fields[0].toUpperCase() !== 'SPEAKER' || !/\d\s+[-\d<]/.test(line)) return undefined;
  // Many tools leave spaces in names, so the times are found by their look, not by their column.
  const at = fields.findIndex(
    (field, index) => index >= 3 && isDecimal(field) && isDecimal(fields[index + 1]) && !isDecimal(fields[index + 2]),
  );
  if (at < 0 || fields.length < at + 5) throw new LineError(`expected ${EXPECTED}`);
  const start = parseDecimal(fields[at]);
  const span = checkedSpan(start, start + parseDecimal(fields[at + 1]));
  const speaker = unescapeWord(speakerOf(fields.slice(at + 4)));
  return [unescapeWord(fields.slice(1, at - 1).join(' ')), { ...span, speaker }];
}

/** The name, without the confidence and look-ahead that may follow it. */
function speakerOf(words: readonly string[]): string {
  const isAbsent = (word: string) => word.toUpperCase() === '<NA>';
  const absent = words.findIndex(isAbsent);
  if (absent > 0 && absent < words.length - 1) return words.slice(0, absent).join(' ');
  const hasBoth = words.length > 2 && words.slice(-2).every((word) => isAbsent(word) || isDecimal(word));
  // Alone, a whole number is part of the name, as in "Speaker 1".
  const hasOne = words.length > 1 && /^(<NA>|\d*[.,]\d+)$/i.test(words[words.length - 1]);
  return words.slice(0, words.length - (hasBoth ? 2 : hasOne ? 1 : 0)).join(' ');
}

/** The lines of an RTTM file for one recording. */
export function writeRttm(id: string, turns: readonly Turn[]): string {
  const line = ({ start, end, speaker }: Turn) => {
    const rounded = { start: roundTime(start), end: roundTime(end) };
    const times = `${rounded.start.toFixed(3)} ${lengthOf(rounded).toFixed(3)}`;
    return `SPEAKER ${escapeWord(id)} 1 ${times} <NA> <NA> ${escapeWord(speaker)} <NA> <NA>\n`;
  };
  return turns.map(line).join('');
}

/** "speaker%201" would read as speaker 201. */
const NUMBERED = /^(speaker|channel|track) (\d+)$/;

function diarizationOf(result: OverlapResult): Turn[] {
  const turns = turnsOf(result);
  const taken = new Set(turns.map(({ speaker }) => speaker));
  return turns.map((turn) => {
    const speaker = turn.speaker.replace(NUMBERED, '$1_$2');
    return taken.has(speaker) ? turn : { ...turn, speaker };
  });
}

/** It has no place for a warning: many readers, pyannote's among them, know no comments. */
export const rttm: OutputFormat = {
  title: 'RTTM',
  extension: '.rttm',
  mediaType: 'text/plain',
  shareable: true,
  write: (result, { regions, id = stemOf(result.file) } = {}) =>
    writeRttm(
      id,
      regions === 'speakers'
        ? diarizationOf(result)
        : regionsOf(result, regions).map(({ start, end, kind }) => ({ start, end, speaker: kind })),
    ),
  writeSegment: ({ start, end }, { id }) => writeRttm(id, [{ start, end, speaker: 'overlap' }]),
};
