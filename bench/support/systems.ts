import { detectOverlap, type OverlapResult } from '../../src/index.ts';
import { peerDetector } from '../peer/detect.ts';
import { settings } from './settings.ts';

/** Something that finds overlap, at its default threshold. */
export interface System {
  name: string;
  /** The results hold frame scores. */
  detectAll(files: readonly string[]): Promise<OverlapResult[]>;
}

/** The library with the chosen model, and the peer if its model was given. */
export async function loadSystems(peerThreshold?: number): Promise<System[]> {
  const { model, peer } = settings;
  const ours = system('Overtalk', (file) => detectOverlap(file, { model, scores: true }));
  return peer ? [ours, system('Peer', await peerDetector(peer, peerThreshold))] : [ours];
}

function system(name: string, detect: (file: string) => Promise<OverlapResult>): System {
  return {
    name,
    async detectAll(files) {
      const results: OverlapResult[] = [];
      for (const file of files) results.push(await detect(file));
      return results;
    },
  };
}
