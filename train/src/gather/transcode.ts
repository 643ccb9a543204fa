import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, extname, join } from 'node:path';

export const SAMPLE_RATE = 16000;

const RAW = ['-f', 'f32le', '-ac', '1', '-ar', String(SAMPLE_RATE)];
const OPUS = ['-c:a', 'libopus', '-b:a', '24k', '-compression_level', '2', '-frame_duration', '60'];

/** Starting ffmpeg costs more than decoding a clip, so every call here handles many files. */
function ffmpeg(args: string[], cwd: string): string | undefined {
  const run = spawnSync('ffmpeg', ['-nostdin', '-y', '-v', 'error', ...args], { cwd, encoding: 'utf8' });
  if (run.error) throw run.error;
  return run.status === 0 ? undefined : run.stderr;
}

/** Decodes the first `maxSeconds` of each file to 16 kHz mono. A file that cannot be decoded gives no samples. */
export function decodeAll(files: Buffer[], maxSeconds: number, scratch: string): Float32Array[] {
  const limit = Number.isFinite(maxSeconds) ? ['-t', String(maxSeconds)] : [];
  for (const [i, bytes] of files.entries()) writeFileSync(join(scratch, `${i}.in`), bytes);
  const inputs = files.flatMap((_, i) => [...limit, '-i', `${i}.in`]);
  const outputs = files.flatMap((_, i) => ['-map', `${i}:a:0`, ...RAW, `${i}.raw`]);
  if (!ffmpeg([...inputs, ...outputs], scratch)) {
    return files.map((_, i) => new Float32Array(new Uint8Array(readFileSync(join(scratch, `${i}.raw`))).buffer));
  }
  if (files.length === 1) return [new Float32Array()];
  const half = files.length >> 1;
  return [files.slice(0, half), files.slice(half)].flatMap((part) => decodeAll(part, maxSeconds, scratch));
}

export interface Encoding {
  /** An absolute path that ends in `.opus` or `.flac`. */
  path: string;
  samples: Float32Array;
}

export function encodeAll(files: Encoding[], scratch: string): void {
  if (files.length === 0) return;
  const inputs = files.flatMap(({ samples }, i) => {
    writeFileSync(join(scratch, `${i}.raw`), samples);
    return [...RAW, '-i', `${i}.raw`];
  });
  const outputs = files.flatMap((file, i) => [
    '-map',
    `${i}:a`,
    ...codecOptions(file.path),
    `${i}${extname(file.path)}`,
  ]);
  const failure = ffmpeg([...inputs, ...outputs], scratch);
  if (failure) throw new Error(`ffmpeg could not encode: ${failure}`);
  for (const [i, { path }] of files.entries()) {
    mkdirSync(dirname(path), { recursive: true });
    renameSync(join(scratch, `${i}${extname(path)}`), path);
    rmSync(join(scratch, `${i}.raw`));
  }
}

function codecOptions(path: string): string[] {
  return [...(extname(path) === '.opus' ? OPUS : ['-sample_fmt', 's16']), '-fflags', '+bitexact'];
}
