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
/** In a typical block's product with its voice. While clusters form, cheap changes would split one voice by its sounds. */
const CHANGE_COSTS = { clustering: 1.5, following: 0.5 };
/** Clusters less distinct than the first are one person. Under the second they are, even if that leaves fewer than were asked for. */
const DISTINCT = { enough: 0.18, atAll: 0.1 };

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
  let { clusters, changes } = reassign(blocks, seedClusters(blocks, Math.max(SEEDS, 2 * least)));
  for (let reassignedAt = Infinity; ; ) {
    // A pass over the audio after each merge would cost much, and change little while there are many clusters.
    if (clusters.length < Math.max(8, 0.8 * reassignedAt)) {
      ({ clusters, changes } = reassign(blocks, clusters));
      reassignedAt = clusters.length;
    }
    const isTooMany = clusters.length > most;
    const limit = isTooMany ? Infinity : clusters.length > least ? DISTINCT.enough : DISTINCT.atAll;
    const closest = clusters
      .flatMap((a, index) =>
        clusters.slice(0, index).map((b) => ({ a, b, value: distinctness(a, b, changes(a, b), blocks) })),
      )
      .sort((first, second) => first.value - second.value)
      .find(({ a, b, value }) => value < limit && (isTooMany || !areApart(a, b)));
    if (!closest) return reassign(blocks, clusters, CHANGE_COSTS.following).clusters;
    const { a, b } = closest;
    clusters = [merged(a, b), ...clusters.filter((cluster) => cluster !== a && cluster !== b)];
  }
}

/** Gives each block to the cluster that fits it, and drops those left empty. `changes` counts how often two of them follow each other with no pause. */
function reassign(blocks: Blocks, before: readonly Direction[], change = CHANGE_COSTS.clustering) {
  const { alone } = blocks;
  const { leaders } = followVoices(blocks, before, change);
  const all = clustersOf(blocks, leaders, before.length);
  const counts = all.map(() => all.map(() => 0));
  for (let i = 1; i < alone.length; i++)
    if (alone[i] === alone[i - 1] + 1) counts[leaders[alone[i - 1]]][leaders[alone[i]]]++;
  const count = (from: Cluster, to: Cluster) => counts[all.indexOf(from)]?.[all.indexOf(to)] ?? 0;
  return {
    clusters: [...new Set(alone.map((block) => all[leaders[block]]))],
    changes: (a: Cluster, b: Cluster) => count(a, b) + count(b, a),
  };
}

/** The cosine distance between two clusters, less for each reason to doubt that they are two people. */
function distinctness(a: Cluster, b: Cluster, changes: number, { alone, scale }: Blocks): number {
  // A little odd-sounding speech is easily found in anybody's, and the more easily the longer they talk.
  const heard = Math.min(Math.max(alone.length * BLOCK_SECONDS, 20), 400);
  const seconds = (a.seconds * b.seconds) / (a.seconds + b.seconds);
  const bySize = (seconds / (seconds + 8 * (heard / 100) ** 0.4)) ** 0.7;
  // Leftovers point every way, and so have a short mean.
  const meanLength = ({ sum, seconds }: Cluster) => (Math.sqrt(dot(sum, sum)) * BLOCK_SECONDS) / (seconds * scale);
  const byFocus = Math.sqrt(Math.min(meanLength(a), meanLength(b)) / 0.6);
  // People seldom change in mid-phrase, while one voice's sounds often do.
  const byChanges = Math.exp(-changes / (Math.min(a.seconds, b.seconds) + 2));
  return (1 - cosineOf(a, b)) * bySize * byFocus * byChanges;
}

/**
 * Whose voice leads in each block, by Viterbi's algorithm. A change of speaker costs half in a pause.
 * `products` are each block's with each voice, [block][voice].
 */
export function followVoices(
  { embeddings, speech, scale }: Blocks,
  clusters: readonly Direction[],
  change = CHANGE_COSTS.following,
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
    const afterChange = totals[best[block]] - (change * (1 + talking)) / 2;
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
