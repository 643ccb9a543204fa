import { join } from 'node:path';
import { build } from 'tsdown';
import { type Command, pipe } from '../support/measure.ts';
import { PEER_RATE } from './session.ts';

/** Inside bench/, where Node finds onnxruntime-node. */
const OUT_DIR = join(import.meta.dirname, '../dist');

export interface PeerCommands {
  /** Reads a 16 kHz mono WAV itself. */
  onWav(file: string): Command;
  /** Has ffmpeg decode, mix and resample any file. */
  behindFfmpeg(file: string): Command;
}

/** Compiles the peer's script first, so that its timings include no TypeScript loader. */
export async function buildPeer(model: string): Promise<PeerCommands> {
  const entry = join(import.meta.dirname, 'main.ts');
  await build({ entry, outDir: OUT_DIR, config: false, dts: false, logLevel: 'error' });
  const peer = [process.execPath, join(OUT_DIR, 'main.mjs'), model];
  const raw = ['-ac', '1', '-ar', String(PEER_RATE), '-f', 's16le', '-'];
  return {
    onWav: (file) => [...peer, file],
    behindFfmpeg: (file) => pipe(['ffmpeg', '-v', 'error', '-i', file, ...raw], peer),
  };
}
