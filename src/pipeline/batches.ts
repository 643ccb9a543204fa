import { FloatQueue } from '../dsp/float-queue.ts';

/** The most samples that a batch holds, over all its channels. */
const MAX_SAMPLES = 1 << 20;
const MAX_TILES = 4;

/** Gathers blocks into a few tiles of `tileSamples` each. A batch is valid until the next is asked for. */
export async function* inBatches(
  blocks: AsyncIterable<Float32Array[]>,
  channelCount: number,
  tileSamples: number,
): AsyncGenerator<Float32Array[]> {
  const tiles = Math.min(MAX_TILES, Math.floor(MAX_SAMPLES / (channelCount * tileSamples)));
  const length = Math.max(1, tiles) * tileSamples;
  const queues = Array.from({ length: channelCount }, () => new FloatQueue());
  for await (const block of blocks) {
    for (const [channel, queue] of queues.entries()) queue.push(block[channel]);
    while (queues[0].length >= length) yield queues.map((queue) => queue.take(length));
  }
  if (queues[0].length > 0) yield queues.map((queue) => queue.values);
}
