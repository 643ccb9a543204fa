// What the kinds of transcript share. Each is edited in place, so that all else in the file stays as it was.
import type { InputError } from '../../errors.ts';
import type { Span, Turn } from '../../timeline/types.ts';

/** Puts `text` in the place of the characters `from` up to `to`. */
export interface Edit {
  from: number;
  to: number;
  text: string;
}

export interface Marks {
  /** The share of the time that is overlapped. */
  overlap: number;
  /** Who talks over whom in it, such as "Bo over Ann". */
  overlaps: string[];
  speaker?: string;
}

/** A timed word, or a segment or a cue. */
export interface Passage extends Span {
  readonly isWord: boolean;
  /** The segment that lists a word. */
  segment?: Passage;
  edits(marks: Marks): Edit[];
}

export interface Transcript {
  readonly kind: 'json' | 'srt' | 'vtt';
  readonly passages: readonly Passage[];
  /** Who speaks when, where the transcript says. */
  readonly turns: readonly Turn[];
  /** One for each passage that could not be read. */
  readonly faults: readonly InputError[];
}
