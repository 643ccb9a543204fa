// Voices to people: too many clusters at first, which are merged until those that are left stand clearly apart.
import { type Blocks, type Cluster, clustersOf, merged } from './blocks.ts';
import type { SpeakerCount } from './count.ts';
import { P } from './p.ts';
import { seedClusters } from './seeds.ts';
import { dot, dotAll, unit } from './vectors.ts';

export function findClusters(blocks: Blocks, { least, most }: SpeakerCount): Cluster[] {
  if (blocks.alone.length === 0) return [];
  const reassign = (clusters: Cluster[]) => {
    const refined = clustersOf(blocks, followVoices(blocks, clusters), clusters.length).filter(
      ({ seconds }) => seconds > 0,
    );
    return refined.length >= Math.min(least, clusters.length) ? refined : clusters;
  };
  let clusters = reassign(seedClusters(blocks, Math.max(P.seeds, 2 * least)));
  let reassignedAt = Infinity;
  for (;;) {
    // A pass over the audio for each merge would cost much, and change little while there are many clusters.
    if (clusters.length < 0.8 * reassignedAt) {
      clusters = reassign(clusters);
      reassignedAt = clusters.length;
    }
    if (clusters.length <= least) break;
    const { a, b, distinctness } = leastDistinct(clusters);
    if (clusters.length <= most && distinctness >= P.tau) break;
    clusters = [merged(a, b), ...clusters.filter((cluster) => cluster !== a && cluster !== b)];
  }
  return reassign(clusters);
}

function leastDistinct(clusters: readonly Cluster[]): { a: Cluster; b: Cluster; distinctness: number } {
  const directions = clusters.map(({ sum }) => unit(sum));
  const pairs = clusters.flatMap((a, i) =>
    clusters.slice(0, i).map((b, j) => {
      const seconds = (a.seconds * b.seconds) / (a.seconds + b.seconds);
      return { a, b, distinctness: ((1 - dot(directions[i], directions[j])) * seconds) / (seconds + P.h0) };
    }),
  );
  return pairs.reduce((best, pair) => (pair.distinctness < best.distinctness ? pair : best));
}

/** Whose voice leads in each block, by Viterbi's algorithm. A change of speaker costs less in a pause. */
export function followVoices({ embeddings, speech, scale }: Blocks, clusters: readonly Cluster[]): Uint8Array {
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
    const afterChange = totals[best[block]] - (P.pause + (P.change - P.pause) * talking);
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
  return leaders;
}
