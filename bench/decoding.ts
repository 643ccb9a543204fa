// Decoding and resampling alone, in this process: on one long recording, and on a short clip again and again.
import { readFileSync } from 'node:fs';
import { openAudio } from '../src/audio/open.ts';
import { Resampler } from '../src/audio/resampler.ts';
import { PREFERRED_RATE } from '../src/defaults.ts';
import { type AudioShape, testAudio } from './support/audio.ts';
import { cpuSecondsOf } from './support/measure.ts';
import { settings, wantedEntries } from './support/settings.ts';
import { printTable } from './support/table.ts';

const CLIP_SECONDS = 5;
const CLIP_COUNT = 100;
const ENCODINGS: Record<string, Omit<AudioShape, 'seconds'>> = {
  WAV: { format: 'wav', rate: 44100 },
  FLAC: { format: 'flac', rate: 44100 },
  MP3: { format: 'mp3', rate: 44100 },
  Opus: { format: 'opus', rate: 48000 },
  Vorbis: { format: 'ogg', rate: 44100 },
};

/** From memory, since a long file would go to ffmpeg, whose time is not this process's. */
async function decode(path: string, times = 1): Promise<void> {
  const bytes = readFileSync(path);
  for (let time = 0; time < times; time++) {
    const audio = await openAudio(bytes, { preferredRate: PREFERRED_RATE });
    for await (const _ of audio.blocks());
  }
}

const seconds = settings.minutes * 60;
const perSecond = (cpuSeconds: number) => ((1000 * cpuSeconds) / seconds).toFixed(2);

const rows: string[][] = [];
for (const [name, shape] of wantedEntries(ENCODINGS)) {
  const long = await testAudio({ ...shape, seconds, channels: 2 });
  const clip = await testAudio({ format: shape.format, seconds: CLIP_SECONDS });
  const clipSeconds = (await cpuSecondsOf(() => decode(clip, CLIP_COUNT))) / CLIP_COUNT;
  rows.push([name, perSecond(await cpuSecondsOf(() => decode(long))), (1000 * clipSeconds).toFixed(2)]);
}
printTable(
  'Decoding, CPU ms',
  ['Format', 'Per second of 44.1 or 48 kHz stereo', `A ${CLIP_SECONDS} s clip, 16 kHz mono`],
  rows,
);

const resampling: string[][] = [];
for (const rate of [8000, 44100, 48000, 96000]) {
  const second = Float32Array.from({ length: rate }, (_, i) => Math.sin(i));
  const cpuSeconds = await cpuSecondsOf(() => {
    const resampler = new Resampler(rate, PREFERRED_RATE);
    for (let done = 0; done < seconds; done++) resampler.push(second);
  });
  resampling.push([`${rate / 1000} kHz`, perSecond(cpuSeconds)]);
}
printTable('Resampling to 16 kHz', ['From', 'CPU ms per second'], resampling);
