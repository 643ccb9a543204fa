import { execFileSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import { cached } from './cache.ts';
import { recordingsIn } from './references.ts';
import { settings } from './settings.ts';

const SAMPLE = resolve(import.meta.dirname, '../../sample/conversation.opus');

/** The bit rates of a typical podcast. */
const ENCODERS = {
  wav: [],
  flac: [],
  mp3: ['-b:a', '128k'],
  opus: ['-b:a', '64k'],
  ogg: ['-c:a', 'libvorbis', '-q:a', '4'],
  m4a: ['-b:a', '128k', '-aac_coder', 'fast'],
};

export interface AudioShape {
  seconds: number;
  /** In Hz. 16000 by default. */
  rate?: number;
  /** Stereo holds one mix, a little to the left. 1 by default. */
  channels?: 1 | 2;
  format?: keyof typeof ENCODERS;
}

/** Runs ffmpeg, and gives its standard output. */
export const ffmpeg = (args: readonly string[], input?: Uint8Array): Buffer =>
  execFileSync('ffmpeg', ['-v', 'error', '-y', ...args], { input, maxBuffer: 2 ** 30 });

/** Raw 32-bit floats, copied because a Buffer need not be aligned. */
export const asSamples = (bytes: Buffer): Float32Array => new Float32Array(new Uint8Array(bytes).buffer);

/** The path of a cached recording of conversation: the real meetings under `--data`, or else the sample, repeated. */
export async function testAudio({ seconds, rate = 16000, channels = 1, format = 'wav' }: AudioShape): Promise<string> {
  const source = settings.data ? 'meetings' : 'sample';
  const loop = await cached(`${source}.wav`, joinRecordings);
  const layout = channels === 2 ? ['-af', 'pan=stereo|c0=c0|c1=0.8*c0'] : [];
  const output = ['-t', String(seconds), '-ar', String(rate), ...layout, ...ENCODERS[format]];
  const large = format === 'wav' ? ['-rf64', 'auto'] : [];
  return cached(`${source}-${seconds}s-${rate}hz-${channels}ch.${format}`, (path) =>
    ffmpeg(['-stream_loop', '-1', '-i', loop, ...output, ...large, path]),
  );
}

function joinRecordings(path: string): void {
  const files = settings.data ? recordingsIn(join(settings.data, 'meetings')) : [SAMPLE];
  const inputs = files.flatMap((file) => ['-i', file]);
  ffmpeg([...inputs, '-filter_complex', `concat=n=${files.length}:v=0:a=1`, '-ac', '1', '-ar', '16000', path]);
}
