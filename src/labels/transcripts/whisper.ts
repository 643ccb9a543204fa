// The JSON of Whisper and WhisperX, and of the programs that follow them: whisper.cpp and Hugging Face's pipeline.
// The package's main file is UMD, which cannot be bundled.
import { visit } from 'jsonc-parser/lib/esm/main.js';
import { InputError } from '../../errors.ts';
import type { Span, Turn } from '../../timeline/types.ts';
import { checkedSpan, LineError, parseDecimal } from '../lines.ts';
import type { Edit, Marks, Passage, Transcript } from './transcript.ts';

/** The names of the lists that hold them. The first stands for a file that is a list itself. */
const SEGMENT_LISTS = ['', 'segments', 'chunks', 'transcription', 'turns'];
const WORD_LISTS = ['words', 'word_segments', 'tokens'];

/** A longer pause between one person's words ends a turn. */
const MAX_PAUSE_SECONDS = 0.5;

/** Python writes these, though JSON has no such values. */
const NOT_A_NUMBER = /(NaN|-?Infinity)(?=\s*[,\]}])/g;

/** An object that is being read. */
interface JsonObject {
  /** The offset of its brace. */
  from: number;
  line: number;
  column: number;
  /** Its name in its parent, or that of the list that it is in. */
  name: string;
  /** The property that is being read. */
  key: string;
  values: Record<string, unknown>;
  /** Where the fields stand that an earlier run or a diarizer wrote. */
  places: Partial<Record<keyof Marks, Omit<Edit, 'text'>>>;
  words: Word[];
}

type Word = Passage & { speaker?: string };

export const isJson = (text: string): boolean => /^\s*(\{\s*["}]|\[\s*[{\]])/.test(text);

export function readWhisper(text: string, file: string): Transcript {
  const passages: Passage[] = [];
  const turns: Turn[] = [];
  const faults: InputError[] = [];
  const open: JsonObject[] = [];
  const isList = /^\s*\[/.test(text);
  let hasList = isList;

  const close = (object: JsonObject, to: number) => {
    const { name, values, words, from, places } = object;
    const parent = open.at(-1);
    if (name === 'offsets' && parent) parent.values.offsets = values;
    const isWord = WORD_LISTS.includes(name);
    if (!isWord && !(SEGMENT_LISTS.includes(name) && (parent || isList))) return;
    const span = spanOf(values);
    const speaker = speakerOf(values);
    const passage = span && {
      start: span.start,
      end: span.end,
      isWord,
      speaker,
      segment: undefined,
      edits: (marks: Marks) => editsOf(text, { from, to, places }, marks),
    };
    if (passage) passages.push(passage);
    if (isWord && passage) parent?.words.push(passage);
    if (isWord) return;
    for (const word of words) word.segment = passage;
    for (const turn of turnsOf(words, passage)) turns.push(turn);
  };

  // An empty list of the same length keeps every offset, and is harmless inside a string.
  const json = text.replace(/^\ufeff/, ' ').replace(NOT_A_NUMBER, (word) => '[]'.padEnd(word.length));
  visit(
    json,
    {
      onObjectBegin(from, _, line, column) {
        open.push({
          from,
          line: line + 1,
          column: column + 1,
          name: open.at(-1)?.key ?? '',
          key: '',
          values: {},
          places: {},
          words: [],
        });
      },
      onObjectProperty(key) {
        open[open.length - 1].key = key;
        hasList ||= SEGMENT_LISTS.includes(key) || WORD_LISTS.includes(key);
      },
      onLiteralValue(value, from, length) {
        const object = open.at(-1);
        if (!object) return;
        const { key, values, places } = object;
        values[key] = key === 'timestamp' ? [...((values[key] as unknown[]) ?? []), value] : value;
        if (key === 'overlap' || key === 'speaker') places[key] = { from, to: from + length };
      },
      onObjectEnd(to) {
        const object = open.pop() as JsonObject;
        try {
          close(object, to);
        } catch (error) {
          if (!(error instanceof LineError)) throw error;
          faults.push(new InputError(file, `line ${object.line}, column ${object.column}: ${error.message}`));
        }
        // Words that no segment lists.
        if (open.length === 0 && turns.length === 0) for (const turn of turnsOf(object.words)) turns.push(turn);
      },
      onError(_, __, ___, line, column) {
        throw new InputError(file, `line ${line + 1}, column ${column + 1}: not valid JSON`);
      },
    },
    { disallowComments: true },
  );
  if (!hasList) throw new InputError(file, 'no "segments" or "words" with times, as Whisper writes them');
  return { kind: 'json', passages, turns, faults };
}

/** Undefined for a word that could not be aligned, which has no times. */
function spanOf({ start, end, timestamp, offsets }: JsonObject['values']): Span | undefined {
  const milliseconds = offsets as { from?: unknown; to?: unknown } | undefined;
  const times = milliseconds
    ? [milliseconds.from, milliseconds.to]
    : start === undefined
      ? ((timestamp ?? []) as unknown[])
      : [start, end];
  if (times.length < 2 || times.some((time) => time === undefined || time === null)) return undefined;
  const [first, last] = times.map((time) => parseDecimal(String(time)) / (milliseconds ? 1000 : 1));
  if (Number.isNaN(first + last)) throw new LineError('a time is not a number of seconds');
  return checkedSpan(first, last);
}

const speakerOf = ({ speaker }: JsonObject['values']): string | undefined => String(speaker ?? '').trim() || undefined;

/** A turn for each run of one person's words, or for the whole segment if its words name nobody. */
function turnsOf(words: readonly Word[], segment?: Word): Turn[] {
  const named = words.some(({ speaker }) => speaker) || !segment ? words : [segment];
  const turns: { start: number; end: number; speaker: string }[] = [];
  for (const { start, end, speaker = segment?.speaker } of named) {
    const last = turns.at(-1);
    if (last && last.speaker === speaker && start - last.end < MAX_PAUSE_SECONDS) last.end = Math.max(last.end, end);
    else if (speaker) turns.push({ start, end, speaker });
  }
  return turns;
}

/** New fields go last in the object, laid out as its first one is. */
function editsOf(
  text: string,
  { from, to, places }: Pick<JsonObject, 'from' | 'places'> & { to: number },
  marks: Marks,
): Edit[] {
  const source = text.slice(from, to);
  const [, indent = '', colon = ': '] = /^\{(\s*)"[^"]*"(\s*: ?)/.exec(source) ?? [];
  const comma = /[\r\n]/.test(indent) ? `,${indent}` : colon.endsWith(' ') ? ', ' : ',';
  const end = from + source.trimEnd().length;
  return (['speaker', 'overlap'] as const).flatMap((key) => {
    if (marks[key] === undefined) return [];
    const value = JSON.stringify(marks[key]);
    const place = places[key];
    return place
      ? { from: place.from, to: place.to, text: value }
      : { from: end, to: end, text: `${comma}"${key}"${colon}${value}` };
  });
}
