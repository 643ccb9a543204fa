// A first guess at the voices, with more clusters than there are people.
import { concatenate } from '../dsp/arrays.ts';
import { BLOCK_SECONDS } from '../network/embeddings.ts';
import { type Blocks, clusterOf } from './blocks.ts';
import { addTo, dotAll, unit } from './vectors.ts';

/** Clusters that are compared with each other at once. Batches of these keep the time linear in the audio. */
const BATCH = 240;
/** In seconds: a window's length, and the longest gap within one. */
const WINDOW = { typical: 1, least: 0.55, gap: 0.85 };
const WINDOWS_PER_SEED = 5;
const FEWEST_SEEDS = 4;

/** Windows, each of unit length, added up. */
interface Group {
  readonly sum: Float32Array;
  readonly windows: number;
}

/** At most `count` of them. */
export function seedClusters(blocks: Blocks, count: number): Group[] {
  let clusters = windowsOf(blocks).map((members): Group => ({ sum: unit(clusterOf(blocks, members).sum), windows: 1 }));
  const wanted = Math.min(count, Math.max(FEWEST_SEEDS, Math.ceil(clusters.length / WINDOWS_PER_SEED)));
  const batchSize = Math.max(BATCH, 3 * count);
  while (clusters.length > batchSize) {
    const [all, batches] = [clusters, Math.ceil(clusters.length / batchSize)];
    const edge = (batch: number) => Math.round((batch * all.length) / batches);
    clusters = Array.from({ length: batches }, (_, batch) =>
      agglomerate(all.slice(edge(batch), edge(batch + 1)), count),
    ).flat();
  }
  return agglomerate(clusters, wanted);
}

/** Runs of blocks with one voice, cut into equal windows of about the typical length. */
function windowsOf({ alone }: Blocks): number[][] {
  const windows: number[][] = [];
  for (let from = 0, to = 1; to <= alone.length; to++) {
    if ((alone[to] - alone[to - 1]) * BLOCK_SECONDS <= WINDOW.gap) continue;
    const parts = Math.max(1, Math.round(((to - from) * BLOCK_SECONDS) / WINDOW.typical));
    const edge = (part: number) => from + Math.round((part * (to - from)) / parts);
    for (let part = 0; part < parts; part++) windows.push(alone.slice(edge(part), edge(part + 1)));
    from = to;
  }
  const long = windows.filter(({ length }) => length * BLOCK_SECONDS >= WINDOW.least);
  return long.length > 0 ? long : windows;
}

/** Ward's method on unit vectors: it joins the pair that adds least to the spread, so that strays make no cluster. */
function agglomerate(start: readonly Group[], count: number): Group[] {
  const sums: (Float32Array | undefined)[] = start.map(({ sum }) => sum.slice());
  const { length } = start;
  const sizes = start.map(({ windows }) => windows);
  const means = start.map(({ sum, windows }) => sum.map((value) => value / windows));
  const products = dotAll(concatenate(means), means);
  const costs = new Float32Array(length * length);
  for (let a = 0; a < length; a++) {
    for (let b = 0; b < length; b++) {
      const distance = products[a * length + a] + products[b * length + b] - 2 * products[a * length + b];
      costs[a * length + b] = a === b ? Infinity : (distance * sizes[a] * sizes[b]) / (sizes[a] + sizes[b]);
    }
  }
  const nearestTo = (a: number) => {
    let nearest = 0;
    for (let b = 1; b < length; b++) if (costs[a * length + b] < costs[a * length + nearest]) nearest = b;
    return nearest;
  };
  const nearest = start.map((_, a) => nearestTo(a));
  for (let left = length; left > count; left--) {
    let a = 0;
    for (let c = 1; c < length; c++) if (costs[c * length + nearest[c]] < costs[a * length + nearest[a]]) a = c;
    const b = nearest[a];
    const joining = costs[a * length + b];
    for (let c = 0; c < length; c++) {
      // The update of Lance and Williams.
      const sum = (sizes[a] + sizes[c]) * costs[a * length + c] + (sizes[b] + sizes[c]) * costs[b * length + c];
      costs[a * length + c] = costs[c * length + a] = (sum - sizes[c] * joining) / (sizes[a] + sizes[b] + sizes[c]);
      costs[b * length + c] = costs[c * length + b] = Infinity;
    }
    addTo(sums[a] as Float32Array, sums[b] as Float32Array);
    sums[b] = undefined;
    sizes[a] += sizes[b];
    for (let c = 0; c < length; c++) if (sums[c] && (nearest[c] === a || nearest[c] === b)) nearest[c] = nearestTo(c);
  }
  return sums.flatMap((sum, index) => (sum ? [{ sum, windows: sizes[index] }] : []));
}
