// What listening gives, and how it is cut and joined.
import { concatenate } from '../dsp/arrays.ts';
import { InputError } from '../errors.ts';
import { BLOCK_SECONDS } from '../network/embeddings.ts';
import { EMBEDDING_SIZE } from '../network/shape.ts';
import type { Analysis } from '../timeline/analysis.ts';
import { framesIn, joinFrames, sliceFrames } from '../timeline/frames.ts';
import type { Span } from '../timeline/types.ts';

/** An analysis before its speakers are found. The embeddings are empty where none are wanted. */
export interface Hearing extends Analysis {
  readonly embeddings: Float32Array;
}

/** A stretch of a recording, and the longer one that is read for it, from a whole second on. */
export interface Piece {
  readonly kept: Span;
  readonly heard: Span;
}

/** Keeps the piece's own frames, less activity that is all 0. The duration becomes the time in the recording that reading reached. */
export function cropToPiece(hearing: Hearing, { kept, heard }: Piece): Hearing {
  const edges = (step: number) => [kept.start, kept.end].map((time) => framesIn(time - heard.start, step));
  const [from, to] = edges(hearing.step);
  const { activity, ...scores } = hearing.frames;
  const isActive = activity?.some((track) => track.some((score) => score > 0));
  return {
    ...hearing,
    duration: hearing.duration > 0 ? heard.start + hearing.duration : 0,
    frames: sliceFrames(isActive ? hearing.frames : scores, from, to),
    embeddings: hearing.embeddings.slice(...edges(BLOCK_SECONDS).map((block) => block * EMBEDDING_SIZE)),
  };
}

export const joinHearings = (parts: readonly Hearing[]): Hearing => ({
  ...parts[0],
  duration: Math.max(...parts.map(({ duration }) => duration)),
  truncated: parts.some(({ truncated }) => truncated),
  warning: parts.find(({ warning }) => warning)?.warning,
  frames: joinFrames(parts.map(({ frames }) => frames)),
  embeddings: concatenate(parts.map(({ embeddings }) => embeddings)),
});

/** A piece as a recording of its own, which is silent until the piece begins and ends with it. */
export function excerptOf(hearing: Hearing, piece: Piece): Hearing {
  const { start, end } = piece.kept;
  const own = cropToPiece(hearing, piece);
  if (own.duration <= start) throw new InputError(own.file, `there is no audio from ${start} s on`);
  const silence = new Float32Array(framesIn(start, own.step));
  const before = {
    ...own,
    frames: { overlap: silence, speech: silence },
    embeddings: new Float32Array(own.embeddings.length && framesIn(start, BLOCK_SECONDS) * EMBEDDING_SIZE),
  };
  return { ...joinHearings([before, own]), start, duration: Math.min(end, own.duration) };
}
