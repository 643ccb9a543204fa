// One long recording is shared between cores in pieces. Each piece is read with enough audio around it that its
// frames are exactly those of a single pass.
import type { Scorer } from '../pipeline/channels/scorer.ts';
import type { Analysis } from '../timeline/analysis.ts';
import { framesIn, joinFrames, sliceFrames } from '../timeline/frames.ts';
import type { Span } from '../timeline/types.ts';

/** Below this, a thread's start-up and the audio that is read twice cost more than a few percent. */
export const MIN_PIECE_SECONDS = 480;

/** In whole seconds. The last piece has no end, because a stated duration may be wrong. */
export interface Piece {
  readonly kept: Span;
  readonly heard: Span;
}

/** Up to `count` equal pieces, or none where the recording is best left whole. */
export function planPieces(
  duration: number,
  count: number,
  { memory, lookAhead }: Pick<Scorer, 'memory' | 'lookAhead'>,
): Piece[] {
  const pieces = Math.min(count, Math.floor(duration / MIN_PIECE_SECONDS));
  if (pieces < 2 || memory === undefined) return [];
  const boundary = (index: number) => (index < pieces ? Math.round((index * duration) / pieces) : Infinity);
  return Array.from({ length: pieces }, (_, index) => {
    const [start, end] = [boundary(index), boundary(index + 1)];
    const heard = { start: Math.max(0, start - Math.ceil(memory)), end: end + Math.ceil(lookAhead) + 1 };
    return { kept: { start, end }, heard };
  });
}

/** Keeps the piece's own frames. The duration becomes the time in the recording that reading reached. */
export function cropToPiece(analysis: Analysis, { kept, heard }: Piece): Analysis {
  const [from, to] = [kept.start, kept.end].map((time) => framesIn(time - heard.start, analysis.step));
  const duration = analysis.duration > 0 ? heard.start + analysis.duration : 0;
  return { ...analysis, duration, frames: sliceFrames(analysis.frames, from, to) };
}

export const joinPieces = (pieces: readonly Analysis[]): Analysis => ({
  ...pieces[0],
  duration: Math.max(...pieces.map(({ duration }) => duration)),
  truncated: pieces.some(({ truncated }) => truncated),
  frames: joinFrames(pieces.map(({ frames }) => frames)),
});
