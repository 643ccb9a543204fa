// Voices to people: too many clusters at first, which are merged until those that are left stand clearly apart.
// The constants come from a search on real meetings and dialogues, single talkers and spliced conversations.

import { UsageError } from '../errors.ts';
import { BLOCK_SECONDS } from '../network/embeddings.ts';
import { type Blocks, type Cluster, clustersOf, cosineOf, merged } from './blocks.ts';
import { seedClusters } from './seeds.ts';
import { dot, dotAll, unit } from './vectors.ts';

const MAX_SPEAKERS = 100;
/** First guesses, or twice the count that was asked for. It is also the most people that `auto` finds. */
const SEEDS = 20;
/** In a typical block's product with its voice. */
const CHANGE_COST = 0.7;
/** Clusters less distinct than the first are one person. Under the second they are, even if that leaves fewer than were asked for. */
const DISTINCT = { enough: 0.19, atAll: 0.1 };
/** Overlap takes several people, so each 1% of it makes clusters count as 8% more distinct, up to this share. */
const BY_OVERLAP = { gain: 8, share: 0.1 };

export interface SpeakerCount {
  readonly least: number;
  readonly most: number;
}

type Direction = Pick<Cluster, 'sum'>;

/** Reads 3, "3", "2-4" or "auto". */
export function parseSpeakerCount(speakers: number | string = 'auto'): SpeakerCount {
  const text = String(speakers).trim().toLowerCase();
  if (text === 'auto') return { least: 1, most: MAX_SPEAKERS };
  const [, from, to = from] = /^(\d+)(?:\s*[-–]\s*(\d+))?$/.exec(text) ?? [];
  const [least, most] = [Number(from), Number(to)];
  if (least >= 1 && least <= most && most <= MAX_SPEAKERS) return { least, most };
  throw new UsageError(
    `speakers must be a count up to ${MAX_SPEAKERS}, a range such as 2-4, or auto, not "${speakers}"`,
  );
}

/** The people, in the order in which they first speak alone. `areApart` can vouch that two clusters are different people. */
export function findClusters(
  blocks: Blocks,
  { least, most }: SpeakerCount,
  areApart = (_a: Cluster, _b: Cluster) => false,
): Cluster[] {
  if (blocks.alone.length === 0) return [];
  const enough = DISTINCT.enough / (1 + BY_OVERLAP.gain * Math.min(blocks.overlapShare, BY_OVERLAP.share));
  let { clusters, changes } = reassign(blocks, seedClusters(blocks, Math.max(SEEDS, 2 * least)));
  for (let reassignedAt = Infinity; ; ) {
    // A pass over the audio after each merge would cost much, and change little while there are many clusters.
    if (clusters.length < Math.max(8, 0.8 * reassignedAt)) {
      ({ clusters, changes } = reassign(blocks, clusters));
      reassignedAt = clusters.length;
    }
    const isTooMany = clusters.length > most;
    const limit = isTooMany ? Infinity : clusters.length > least ? enough : DISTINCT.atAll;
    const closest = clusters
      .flatMap((a, index) =>
        clusters
          .slice(0, index)
          .map((b) => ({ a, b, value: distinctness(a, b, changes(a, b), blocks, clusters.length) })),
      )
      .sort((first, second) => first.value - second.value)
      .find(({ a, b, value }) => value < limit && (isTooMany || !areApart(a, b)));
    if (!closest) return reassign(blocks, clusters).clusters;
    const { a, b } = closest;
    clusters = [merged(a, b), ...clusters.filter((cluster) => cluster !== a && cluster !== b)];
  }
}

/** How often two clusters follow each other: in all, and with no pause. */
interface Changes {
  readonly all: number;
  readonly sudden: number;
}

/** Gives each block to the cluster that fits it, and drops those left empty. */
function reassign(blocks: Blocks, before: readonly Direction[]) {
  const { alone } = blocks;
  const { leaders } = followVoices(blocks, before);
  const after = clustersOf(blocks, leaders, before.length);
  const counts = after.map(() => after.map(() => ({ all: 0, sudden: 0 })));
  for (let i = 1; i < alone.length; i++) {
    const [from, to] = [leaders[alone[i - 1]], leaders[alone[i]]];
    if (from === to) continue;
    for (const count of [counts[from][to], counts[to][from]]) {
      count.all++;
      if (alone[i] === alone[i - 1] + 1) count.sudden++;
    }
  }
  return {
    clusters: [...new Set(alone.map((block) => after[leaders[block]]))],
    changes: (a: Cluster, b: Cluster): Changes => counts[after.indexOf(a)]?.[after.indexOf(b)] ?? { all: 0, sudden: 0 },
  };
}

/** The cosine distance between two of `count` clusters, less for each reason to doubt that they are two people. */
function distinctness(a: Cluster, b: Cluster, changes: Changes, { alone, scale }: Blocks, count: number): number {
  const shorter = Math.min(a.seconds, b.seconds);
  // A little odd-sounding speech is easily found in anybody's, and the more easily the longer they talk.
  const heard = Math.min(Math.max(alone.length * BLOCK_SECONDS, 20), 300);
  const seconds = (a.seconds * b.seconds) / (a.seconds + b.seconds);
  const bySize = (seconds / (seconds + 12 * (heard / 100) ** 0.75)) ** 0.6;
  // Leftovers point every way, and so have a short mean.
  const meanLength = ({ sum, seconds }: Cluster) => (Math.sqrt(dot(sum, sum)) * BLOCK_SECONDS) / (seconds * scale);
  const byFocus = (Math.min(meanLength(a), meanLength(b)) / 0.6) ** 0.8;
  // People seldom change in mid-phrase, while one voice's sounds often do.
  const bySuddenChanges = Math.exp(-changes.sudden / (shorter + 2));
  // Two people on their own take turns, while a lone talker's microphone changes once or twice.
  const byTurns = count > 2 ? 1 : 1 - (1.1 * shorter) / ((shorter + 20) * (1 + changes.all));
  return (1 - cosineOf(a, b)) * bySize * byFocus * bySuddenChanges * byTurns;
}

/**
 * Whose voice leads in each block, by Viterbi's algorithm. A change of speaker costs half in a pause.
 * `products` are each block's with each voice, [block][voice].
 */
export function followVoices(
  { embeddings, speech, scale }: Blocks,
  clusters: readonly Direction[],
): { leaders: Uint8Array; products: Float32Array } {
  const count = clusters.length;
  const products = dotAll(
    embeddings,
    clusters.map(({ sum }) => unit(sum)),
  );
  const totals = new Float64Array(count);
  const hasChanged = new Uint8Array(products.length);
  /** The best voice before each block, and after the last. */
  const best = new Uint8Array(speech.length + 1);
  for (let block = 0; block < speech.length; block++) {
    const talking = Math.min(speech[block], speech[Math.max(0, block - 1)]);
    const afterChange = totals[best[block]] - (CHANGE_COST * (1 + talking)) / 2;
    const weight = speech[block] / scale;
    let leader = 0;
    for (let voice = 0, at = block * count; voice < count; voice++, at++) {
      hasChanged[at] = Number(afterChange > totals[voice]);
      totals[voice] = Math.max(totals[voice], afterChange) + weight * products[at];
      if (totals[voice] > totals[leader]) leader = voice;
    }
    best[block + 1] = leader;
  }
  const leaders = new Uint8Array(speech.length);
  for (let block = speech.length - 1, voice = best[speech.length]; block >= 0; block--) {
    leaders[block] = voice;
    if (hasChanged[block * count + voice]) voice = best[block];
  }
  return { leaders, products };
}
