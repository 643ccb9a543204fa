// SRT and WebVTT. Subtitle libraries drop what they do not know and give no offsets, so neither could be written back.
import { decodeXML } from 'entities/decode';
import { InputError } from '../../errors.ts';
import { groupByKey } from '../../groups.ts';
import { lengthOf } from '../../timeline/spans.ts';
import type { Span, Turn } from '../../timeline/types.ts';
import { checkedSpan, LineError } from '../lines.ts';
import { escapeMarkup, printable } from '../names.ts';
import { formatPercent } from '../numbers.ts';
import type { Edit, Marks, Transcript } from './transcript.ts';

const CLOCK = String.raw`(?:\d{1,4}:)?\d\d?:\d\d?(?:[.,]\d+)?`;
const TIMING = new RegExp(String.raw`^\s*(${CLOCK})\s*-+>\s*(${CLOCK})(?!\S)`);
/** A timing line, or a damaged one. */
const LIKE_TIMING = /^\s*(-?\d+:\d\S*\s*(-+>|\S*\s*\d+:\d\d:)|\S*\s*-->\s*\d+:\d)/;

/** Teams writes <v Ann>, WhisperX "[SPEAKER_00]: ", and Zoom "Ann Lee: ". */
const VOICE_TAG = /<v(?:\.[^\s>]*)?[ \t]([^<>\r\n]+)>/g;
const BRACKET_PREFIX = /^\[([^\]\r\n]+)\]:[ \t]?/;
const NAME_PREFIX = /^(?:[-–>\s]|&gt;|<\w+>){0,9}([^\s:：<?!][^:：<?!\r\n]{0,59})(?::(?!\S)|：)/;

/** What an earlier run added. */
const OVERLAP_MARK = / \[overlap \d+%(: .*)?\]$/;
/** A cue that only brushes an overlap is not marked: its edges are less exact than that. */
const MIN_MARKED = { seconds: 0.05, share: 0.5 };

interface Cue extends Span {
  text: string;
  /** The offset of its text. */
  from: number;
}

interface Line {
  text: string;
  from: number;
}

export const isSubtitles = (text: string): boolean =>
  /^\s*WEBVTT|^[ \t]*[\d:]+:\d\d[.,]\d+ *-->/m.test(text.slice(0, 2000));

export function readSubtitles(text: string, file: string): Transcript {
  const kind = /^\s*WEBVTT/i.test(text) ? 'vtt' : 'srt';
  const lines = Array.from(text.matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g), (match) => ({
    text: match[1],
    from: match.index,
  }));
  const timings = lines.flatMap((line, index) => (LIKE_TIMING.test(line.text.slice(0, 200)) ? index : []));
  const cues: Cue[] = [];
  const faults: InputError[] = [];
  for (const [rank, index] of timings.entries()) {
    const body = textLines(lines.slice(index + 1, timings[rank + 1]), rank + 1 < timings.length);
    try {
      const span = spanOf(lines[index].text);
      const [first, last] = [body[0], body[body.length - 1]];
      if (first)
        cues.push({ ...span, from: first.from, text: text.slice(first.from, last.from + last.text.length).trimEnd() });
    } catch (error) {
      if (!(error instanceof LineError)) throw error;
      faults.push(new InputError(file, `line ${index + 1}: ${error.message}`));
    }
  }
  if (timings.length === 0 && kind === 'srt' && text.trim() !== '') {
    throw new InputError(file, "not Whisper's JSON, SRT or WebVTT; a transcript needs times");
  }
  const passages = cues.map((cue) => ({ ...cue, isWord: false, edits: (marks: Marks) => editsOf(cue, marks, kind) }));
  return { kind, passages, turns: turnsOf(cues), faults };
}

function spanOf(line: string): Span {
  const [start, end] = (TIMING.exec(line)?.slice(1) ?? []).map((clock) =>
    clock.split(':').reduce((seconds, field) => 60 * seconds + Number(field.replace(',', '.')), 0),
  );
  if (start === undefined) throw new LineError('expected times such as 00:01:02.500 --> 00:01:04.000');
  return checkedSpan(start, end);
}

/** Of the lines up to the next timing, those that are the cue's text: not notes, and not the next cue's number or name. */
function textLines(lines: readonly Line[], hasNext: boolean): Line[] {
  const isBlank = (line?: Line) => line?.text.trim() === '';
  const last = lines.findLastIndex((line) => !isBlank(line));
  const first = lines.findIndex((line) => !isBlank(line));
  const isAdjacent = last === lines.length - 1;
  const isNumber = /^\s*\d+\s*$/.test(lines[last]?.text ?? '');
  const endsInId =
    hasNext &&
    (isAdjacent ? isNumber || isBlank(lines[last - 1]) : isNumber && last > first && isBlank(lines[last - 1]));
  const rest = first < 0 ? [] : lines.slice(first, endsInId ? last : undefined);
  if (first > 0 && /^(NOTE|STYLE|REGION)\b/.test(rest[0]?.text ?? '')) return [];
  const end = rest.findIndex(isBlank);
  return end < 0 ? rest : rest.slice(0, end);
}

/** Who speaks in a cue, and how much of its text is theirs. */
interface Voice {
  speaker: string;
  length: number;
}

const nameOf = (text: string): string =>
  decodeXML(text)
    .normalize()
    .replace(/(\s|&nbsp;)+/g, ' ')
    .trim();

function taggedVoices(text: string): Voice[] {
  const bracketed = BRACKET_PREFIX.exec(text);
  if (bracketed) return [{ speaker: nameOf(bracketed[1]), length: 1 }];
  return [...text.matchAll(VOICE_TAG)].map((tag, index, tags) => ({
    speaker: nameOf(tag[1]),
    length: 1 + (tags[index + 1]?.index ?? text.length) - tag.index - tag[0].length,
  }));
}

/** Prose has colons too. So a prefix is a name on two of these signs: capitals, all capitals, repetition, and a file full of prefixes. */
function prefixedVoices(cues: readonly Cue[]): Voice[][] {
  const prefixes = cues.map(({ text }) =>
    text.split(/\r\n?|\n/).flatMap((line) => {
      const speaker = NAME_PREFIX.exec(line)?.[1];
      return speaker ? { speaker: nameOf(speaker), length: line.length } : [];
    }),
  );
  const uses = groupByKey(prefixes.flat().map((voice) => [voice.speaker, voice]));
  const isHabit = prefixes.filter((voices) => voices.length > 0).length >= 0.75 * cues.length;
  const isName = ({ speaker }: Voice) => {
    const hasCapitals = !/(^|\s)\p{Ll}+(\s|$)/u.test(speaker);
    const signs = [hasCapitals, /^\P{Ll}*\p{Lu}\P{Ll}*$/u.test(speaker), uses.get(speaker)?.length !== 1, isHabit];
    return signs.filter(Boolean).length >= 2;
  };
  return prefixes.map((voices) => voices.filter(isName));
}

/** A cue with no name goes on with the last one. Several people in one cue share its time by the length of their text. */
function turnsOf(cues: readonly Cue[]): Turn[] {
  const tagged = cues.map(({ text }) => taggedVoices(text));
  const named = tagged.some((voices) => voices.length > 0) ? tagged : prefixedVoices(cues);
  let previous: Voice[] = [];
  return cues.flatMap((cue, index) => {
    const voices = named[index].length > 0 ? named[index] : previous;
    previous = voices.slice(-1);
    const total = voices.reduce((sum, { length }) => sum + length, 0);
    let done = 0;
    return voices.map(({ speaker, length }) => {
      const start = cue.start + (lengthOf(cue) * done) / total;
      done += length;
      return { ...checkedSpan(start, cue.start + (lengthOf(cue) * done) / total), speaker };
    });
  });
}

/** SRT has no escapes, and players read tags and {\overrides} in it. */
const escapeSrt = (text: string): string => printable(text).replace(/[<>{}[\]]/g, encodeURIComponent);

function editsOf(cue: Cue, { overlap, overlaps, speaker }: Marks, kind: 'srt' | 'vtt'): Edit[] {
  const asText = kind === 'vtt' ? escapeMarkup : escapeSrt;
  let text = cue.text.replace(OVERLAP_MARK, '');
  if (speaker !== undefined) {
    const tag = `<v ${asText(speaker)}>`;
    if (kind === 'srt' || BRACKET_PREFIX.test(text)) text = `[${asText(speaker)}]: ${text.replace(BRACKET_PREFIX, '')}`;
    else text = text.search(VOICE_TAG) < 0 ? tag + text : text.replace(VOICE_TAG, () => tag);
  }
  if (overlap >= MIN_MARKED.share || overlap * lengthOf(cue) >= MIN_MARKED.seconds) {
    const who = overlaps.length > 0 ? `: ${asText(overlaps.join('; '))}` : '';
    text += ` [overlap ${formatPercent(Math.max(overlap, 0.01), 0)}${who}]`;
  }
  return [{ from: cue.from, to: cue.from + cue.text.length, text }];
}
