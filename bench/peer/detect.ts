import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { readMono } from '../../src/audio/read.ts';
import { type OverlapResult, summarize } from '../../src/index.ts';
import { cached } from '../support/cache.ts';
import { restoreFilterbank } from './restore.ts';
import { FRAME_SAMPLES, loadPeer, PEER_RATE } from './session.ts';
import { scoreSliding } from './sliding.ts';

/** The peer's frames, through the library's own segmenting. They are slow to get and never change, so they are kept. */
export async function peerDetector(
  modelFile: string,
  threshold = 0.5,
): Promise<(file: string) => Promise<OverlapResult>> {
  const model = restoreFilterbank(readFileSync(modelFile));
  const modelHash = createHash('sha1').update(model).update(String(threshold));
  const scoreWindows = await loadPeer(model);

  async function detect(file: string): Promise<OverlapResult> {
    const samples = await readMono(file, PEER_RATE);
    const frames = await scoreSliding(scoreWindows, samples);
    const layout = { step: FRAME_SAMPLES / PEER_RATE, threshold };
    const duration = samples.length / PEER_RATE;
    return summarize({ ...layout, file, method: 'peer', duration, truncated: false, frames }, { scores: true });
  }

  return async (file) => {
    const key = modelHash.copy().update(readFileSync(file)).digest('hex');
    const path = await cached(`peer/${key}.json`, async (to) => writeFileSync(to, JSON.stringify(await detect(file))));
    return JSON.parse(readFileSync(path, 'utf8'));
  };
}
