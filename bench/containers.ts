// What mediabunny and our own parsers make of the same files, which is why the parsers exist.
import { readFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { ALL_FORMATS, BufferSource, EncodedPacketSink, FilePathSource, Input, type Source } from 'mediabunny';
import { readAudio } from '../src/audio/read.ts';
import { ffmpeg, testAudio } from './support/audio.ts';
import { cached } from './support/cache.ts';
import { printTable } from './support/table.ts';

const SECONDS = 6;
const HARMS: Record<string, (bytes: Buffer) => Buffer> = {
  Whole: (bytes) => bytes,
  '2,500 bytes zeroed': (bytes) => Buffer.from(bytes).fill(0, bytes.length >> 2, (bytes.length >> 2) + 2500),
  'Joined to itself': (bytes) => Buffer.concat([bytes, bytes]),
};

setFlagsFromString('--expose-gc');
const collectGarbage: () => void = runInNewContext('gc');

/** Where the last packet ends, in seconds, and the heap that is in use by then. */
async function walk(source: Source): Promise<{ seconds: number; heapBytes: number }> {
  const input = new Input({ source, formats: ALL_FORMATS });
  const [track] = await input.getAudioTracks();
  let seconds = 0;
  for await (const packet of new EncodedPacketSink(track).packets()) seconds = packet.timestamp + packet.duration;
  collectGarbage();
  const heapBytes = process.memoryUsage().heapUsed;
  input.dispose();
  return { seconds, heapBytes };
}

const clip = (format: 'flac' | 'mp3' | 'opus') => testAudio({ seconds: SECONDS, rate: 48000, channels: 2, format });
const [flac, mp3, opus] = [await clip('flac'), await clip('mp3'), await clip('opus')];

const rows: string[][] = [];
for (const [name, path] of Object.entries({ FLAC: flac, MP3: mp3, Ogg: opus })) {
  for (const [harm, apply] of Object.entries(HARMS)) {
    const bytes = apply(readFileSync(path));
    const { samples, sampleRate } = await readAudio(bytes);
    const { seconds } = await walk(new BufferSource(bytes));
    rows.push([name, harm, (samples[0].length / sampleRate).toFixed(3), seconds.toFixed(3)]);
  }
}
printTable(`Seconds read from a ${SECONDS} s file`, ['Container', 'File', 'Overtalk', 'mediabunny'], rows);

const memory: string[][] = [];
const minute = await testAudio({ seconds: 60, rate: 44100, format: 'mp3' });
for (const hours of [1, 10]) {
  const loop = ['-stream_loop', String(60 * hours - 1), '-i', minute, '-c', 'copy'];
  const { heapBytes } = await walk(
    new FilePathSource(await cached(`${hours}h.mp3`, (path) => ffmpeg([...loop, path]))),
  );
  memory.push([String(hours), (heapBytes / 1e6).toFixed(0)]);
}
printTable("mediabunny's live heap at the end of an MP3", ['Hours', 'MB'], memory);
