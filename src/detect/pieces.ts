// One long recording is shared between cores in pieces. Each piece is read with enough audio around it that its
// frames are exactly those of a single pass.
import type { AudioStream } from '../audio/types.ts';
import type { Scorer } from '../channels/mix.ts';
import { openRecording } from '../channels/tracks.ts';
import type { Analysis } from '../timeline/analysis.ts';
import { type AnalysisOptions, conclude, hear } from './analyze.ts';
import { cropToPiece, type Hearing, joinHearings, type Piece } from './hearing.ts';
import type { DetectionMethod } from './methods.ts';

export type { Piece };

/**
 * The shortest piece, in seconds and in multiples of the audio that is read twice. Below these, splitting costs more
 * than a few percent. Where a lossy format is decoded on the thread that listens, a user gains from paying more.
 */
export const SHORTEST_PIECE = { usual: { seconds: 480, memories: 8 }, slow: { seconds: 150, memories: 2.5 } };
/** Keeps down the scores that each thread holds. */
const MAX_PIECE_SECONDS = 3600;

type Timing = Pick<Scorer, 'memory' | 'lookAhead'>;

/**
 * Pieces of equal work for `threads` to share, in whole seconds, or none where the recording is best left whole. The last has
 * no end, because a stated duration may be wrong.
 */
export function planPieces(
  {
    duration = 0,
    seekable,
    bitDepth,
    isDecodedAside,
  }: Pick<AudioStream, 'duration' | 'seekable' | 'bitDepth' | 'isDecodedAside'>,
  threads: number,
  timing: Timing,
): Piece[] {
  const { seconds, memories } = SHORTEST_PIECE[bitDepth || isDecodedAside ? 'usual' : 'slow'];
  const { memory = Infinity } = timing;
  const shortest = Math.max(seconds, memories * memory);
  const rounds = Math.ceil(duration / (threads * MAX_PIECE_SECONDS));
  const pieces = Math.min(rounds * threads, Math.floor(duration / shortest));
  if (!seekable || pieces < 2) return [];
  // The first piece has nothing to read before it, so it keeps that much more.
  const boundary = (index: number) =>
    index < pieces ? index && Math.round(memory + (index * (duration - memory)) / pieces) : Infinity;
  return Array.from({ length: pieces }, (_, index) => pieceBetween(boundary(index), boundary(index + 1), timing));
}

export const pieceBetween = (start: number, end: number, { memory = Infinity, lookAhead }: Timing): Piece => ({
  kept: { start, end },
  heard: { start: Math.max(0, start - Math.ceil(memory)), end: end + Math.ceil(lookAhead) + 1 },
});

export async function analyzePiece(
  method: DetectionMethod,
  path: string,
  piece: Piece,
  options: AnalysisOptions,
): Promise<Hearing> {
  return cropToPiece(await hear(await openRecording(path, { ...options, ...piece.heard }), method, options), piece);
}

export const joinPieces = (method: DetectionMethod, pieces: readonly Hearing[]): Analysis =>
  conclude(method, joinHearings(pieces));
