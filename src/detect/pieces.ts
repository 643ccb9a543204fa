// One long recording is shared between cores in pieces. Each piece is read with enough audio around it that its
// frames are exactly those of a single pass.
import type { Scorer } from '../channels/scorer.ts';
import { openRecording } from '../channels/tracks.ts';
import type { Analysis } from '../timeline/analysis.ts';
import type { LoadedMethod } from '../timeline/detector.ts';
import { framesIn, joinFrames, sliceFrames } from '../timeline/frames.ts';
import type { Span } from '../timeline/types.ts';
import { type AnalysisOptions, analyzeStream } from './analyze.ts';

/**
 * The shortest piece, in seconds and in multiples of the audio that is read twice. Below these, splitting costs more
 * than a few percent. Lossy formats take long enough to decode that a user gains from paying more.
 */
export const SHORTEST_PIECE = { lossless: { seconds: 480, memories: 8 }, lossy: { seconds: 150, memories: 3 } };
/** Keeps down the scores that each thread holds. */
const MAX_PIECE_SECONDS = 3600;

type Timing = Pick<Scorer, 'memory' | 'lookAhead'>;

/** In whole seconds. The last piece has no end, because a stated duration may be wrong. */
export interface Piece {
  readonly kept: Span;
  readonly heard: Span;
}

/** Equal pieces for `threads` to share, or none where the recording is best left whole. */
export function planPieces(
  { duration, isLossy }: { duration: number; isLossy: boolean },
  threads: number,
  timing: Timing,
): Piece[] {
  const { seconds, memories } = SHORTEST_PIECE[isLossy ? 'lossy' : 'lossless'];
  const shortest = Math.max(seconds, memories * (timing.memory ?? Infinity));
  const rounds = Math.ceil(duration / (threads * MAX_PIECE_SECONDS));
  const pieces = Math.min(rounds * threads, Math.floor(duration / shortest));
  if (pieces < 2) return [];
  const boundary = (index: number) => (index < pieces ? Math.round((index * duration) / pieces) : Infinity);
  return Array.from({ length: pieces }, (_, index) => pieceBetween(boundary(index), boundary(index + 1), timing));
}

export const pieceBetween = (start: number, end: number, { memory = Infinity, lookAhead }: Timing): Piece => ({
  kept: { start, end },
  heard: { start: Math.max(0, start - Math.ceil(memory)), end: end + Math.ceil(lookAhead) + 1 },
});

/** Keeps the piece's own frames, less activity that is all 0. The duration becomes the time in the recording that reading reached. */
export function cropToPiece(analysis: Analysis, { kept, heard }: Piece): Analysis {
  const [from, to] = [kept.start, kept.end].map((time) => framesIn(time - heard.start, analysis.step));
  const duration = analysis.duration > 0 ? heard.start + analysis.duration : 0;
  const { activity, ...scores } = analysis.frames;
  const isActive = activity?.some((track) => track.some((score) => score > 0));
  return { ...analysis, duration, frames: sliceFrames(isActive ? analysis.frames : scores, from, to) };
}

export const joinPieces = async (
  _method: LoadedMethod,
  pieces: readonly Analysis[],
  _options: AnalysisOptions,
): Promise<Analysis> => ({
  ...pieces[0],
  duration: Math.max(...pieces.map(({ duration }) => duration)),
  truncated: pieces.some(({ truncated }) => truncated),
  warning: pieces.find(({ warning }) => warning)?.warning,
  frames: joinFrames(pieces.map(({ frames }) => frames)),
});

export async function analyzePiece(
  method: LoadedMethod,
  path: string,
  piece: Piece,
  options: AnalysisOptions,
): Promise<Analysis> {
  return cropToPiece(
    await analyzeStream(await openRecording(path, { ...options, ...piece.heard }), method, options),
    piece,
  );
}
