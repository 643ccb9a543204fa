// Writes a result into a transcript of the same recording.
import { bisector } from 'd3-array';
import type { InputError } from '../../errors.ts';
import { roundScore } from '../../timeline/segments.ts';
import { lengthOf, spansBySpeaker, spansNear } from '../../timeline/spans.ts';
import { completeTurns } from '../../timeline/talk-over.ts';
import type { OverlapResult, Span } from '../../timeline/types.ts';
import { readTranscript } from '../labels.ts';
import { type Region, regionsOf, whoOf } from '../regions.ts';
import type { Passage, Transcript } from './transcript.ts';

/** How a transcript is marked. */
export interface MarkOptions {
  /** The transcript's name, for errors. */
  file?: string;
  /** Whether the result's speakers take the place of those that the transcript names. By default its own stay. */
  replaceSpeakers?: boolean;
  /** Called for each word or cue whose times cannot be read. It is left as it was. By default the first is thrown. */
  onFault?(error: InputError): void;
}

/** Whisper gives many words no length. Those are judged by the millisecond that follows. */
const MIN_SECONDS = 0.001;

/**
 * The text of Whisper's or WhisperX's JSON, SRT or WebVTT, with its overlapped words and cues marked, and with speakers
 * where the result knows them. All else stays as it was.
 */
export function markTranscript(text: string, result: OverlapResult, options: MarkOptions = {}): string {
  return writeMarks(text, readTranscript(text, options.file ?? 'transcript', options.onFault), result, options);
}

export function writeMarks(
  text: string,
  { passages, turns }: Transcript,
  result: OverlapResult,
  options: MarkOptions,
): string {
  const keepsSpeakers = turns.length > 0 && !options.replaceSpeakers;
  const speakers =
    keepsSpeakers || !result.turns ? undefined : speakersOf(passages, spansBySpeaker(completeTurns(result)));
  const overlaps = regionsOf(result);
  const edits = passages.flatMap((passage) => {
    const span = spanOf(passage);
    const segments = (spansNear(overlaps, span) as Region[]).filter((segment) => shared(segment, span) > 0);
    return passage.edits({
      overlap: roundScore(sharedWith(segments, span) / lengthOf(span)),
      // The result's names would mean nothing beside the transcript's own.
      overlaps: keepsSpeakers ? [] : [...new Set(segments.map(whoOf))].filter(Boolean),
      speaker: speakers?.get(passage),
    });
  });
  edits.sort((a, b) => a.from - b.from);
  const parts = edits.map((edit, index) => text.slice(edits[index - 1]?.to ?? 0, edit.from) + edit.text);
  return parts.join('') + text.slice(edits.at(-1)?.to ?? 0);
}

const spanOf = ({ start, end }: Span): Span => ({ start, end: Math.max(end, start + MIN_SECONDS) });

/** The time in common, or minus the distance where there is none. */
const shared = (a: Span, b: Span): number => Math.min(a.end, b.end) - Math.max(a.start, b.start);

const sharedWith = (spans: readonly Span[], span: Span): number =>
  spans.reduce((sum, each) => sum + Math.max(0, shared(each, span)), 0);

/**
 * As in WhisperX, each passage goes to whoever speaks most in it, or else nearest. In an overlap both do, so a word stays
 * with its segment's speaker, and a segment goes to the one whose turn fits it most closely.
 */
function speakersOf(
  passages: readonly Passage[],
  tracks: ReadonlyMap<string, Span[]>,
): Map<Passage, string | undefined> {
  const choose = (passage: Passage, favourite?: string) => {
    const span = spanOf(passage);
    const candidates = Array.from(tracks, ([speaker, spans]) => {
      const near = around(spans, span);
      const seconds = sharedWith(near, span) || Math.max(...near.map((turn) => shared(turn, span)));
      const extent = near.reduce((sum, turn) => sum + (shared(turn, span) > 0 ? lengthOf(turn) : 0), 0);
      return { speaker, seconds: Math.round(seconds / MIN_SECONDS), extent: passage.isWord ? -extent : extent };
    }).sort((a, b) => b.seconds - a.seconds || a.extent - b.extent);
    const kept = candidates.find(
      ({ speaker, seconds }) => speaker === favourite && 2 * seconds >= candidates[0].seconds,
    );
    return (kept ?? candidates[0])?.speaker;
  };
  const speakers = new Map(passages.filter(({ isWord }) => !isWord).map((segment) => [segment, choose(segment)]));
  // WhisperX lists each word twice, and the second list does not say which segment it is from.
  const timesOf = ({ start, end }: Span) => `${start} ${end}`;
  const segments = new Map(passages.filter(({ segment }) => segment).map((word) => [timesOf(word), word.segment]));
  for (const word of passages.filter(({ isWord }) => isWord)) {
    const segment = word.segment ?? segments.get(timesOf(word));
    speakers.set(word, choose(word, segment && speakers.get(segment)));
  }
  return speakers;
}

/** The spans that reach into `span`, and at least the nearest on each side. */
function around(spans: readonly Span[], span: Span): Span[] {
  const before = bisector((each: Span) => each.end).right(spans, span.start) - 1;
  return [...(before < 0 ? [] : [spans[before]]), ...spansNear(spans, span)];
}
