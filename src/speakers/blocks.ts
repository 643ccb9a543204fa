import { mean } from '../dsp/arrays.ts';
import { BLOCK_SECONDS } from '../network/embeddings.ts';
import { EMBEDDING_SIZE } from '../network/shape.ts';
import { type Frames, framesIn, SPEAKING } from '../timeline/frames.ts';
import { shareOf } from '../timeline/statistics.ts';
import { addTo, countOf, dot, newVector, unit } from './vectors.ts';

/** A block whose mean overlap score is under this has one voice. It is fixed, so that the threshold cannot move a turn. */
const ALONE_SCORE = 0.3;

/** A recording as the speaker network heard it, in blocks of `BLOCK_SECONDS`. */
export interface Blocks {
  /** [block][EMBEDDING_SIZE] */
  readonly embeddings: Float32Array;
  /** The mean speech score of each block. */
  readonly speech: Float32Array;
  /** The blocks in which one person speaks alone, in order. */
  readonly alone: readonly number[];
  /** The mean length of those blocks' embeddings. */
  readonly scale: number;
  /** The share of the speech that is more likely overlapped than not. */
  readonly overlapShare: number;
}

/** `frames` are `step` seconds each, and begin with the embeddings. */
export function blocksOf(all: Float32Array, frames: Frames, step: number): Blocks {
  const size = framesIn(BLOCK_SECONDS, step);
  const count = Math.min(countOf(all), Math.ceil(frames.speech.length / size));
  const embeddings = all.subarray(0, count * EMBEDDING_SIZE);
  const meanIn = (track: Float32Array, block: number) => mean(track.subarray(block * size, (block + 1) * size));
  const speech = Float32Array.from({ length: count }, (_, block) => meanIn(frames.speech, block));
  const speaking = [...speech.keys()].filter((block) => speech[block] >= SPEAKING);
  const clear = speaking.filter((block) => meanIn(frames.overlap, block) < ALONE_SCORE);
  // Somebody is speaking even where all of it is overlapped.
  const alone = clear.length > 0 ? clear : speaking;
  const lengths = alone.map((block) => {
    const embedding = embeddings.subarray(block * EMBEDDING_SIZE);
    return Math.sqrt(dot(embedding, embedding));
  });
  const likely = (track: Float32Array) => track.reduce((count, score) => count + Number(score >= 0.5), 0);
  const overlapShare = shareOf(likely(frames.overlap), likely(frames.speech));
  return { embeddings, speech, alone, scale: mean(lengths) || 1, overlapShare };
}

/** Speech that is taken to be one person's. */
export interface Cluster {
  /** The sum of its embeddings. */
  readonly sum: Float32Array;
  readonly seconds: number;
}

export function clusterOf({ embeddings }: Blocks, members: readonly number[]): Cluster {
  const sum = newVector();
  for (const block of members) addTo(sum, embeddings, block);
  return { sum, seconds: members.length * BLOCK_SECONDS };
}

export const merged = (a: Cluster, b: Cluster): Cluster => ({
  sum: addTo(a.sum.slice(), b.sum),
  seconds: a.seconds + b.seconds,
});

export const cosineOf = (a: Cluster, b: Cluster): number => dot(unit(a.sum), unit(b.sum));

/** For each of `count` people, the blocks in which they lead and speak alone. */
export function clustersOf(blocks: Blocks, leaders: ArrayLike<number>, count: number): Cluster[] {
  const members = Array.from({ length: count }, (): number[] => []);
  for (const block of blocks.alone) members[leaders[block]]?.push(block);
  return members.map((own) => clusterOf(blocks, own));
}
