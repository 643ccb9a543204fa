import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { afterEach, beforeAll, expect, it, vi } from 'vitest';
import { openAudio } from '../../src/audio/open.ts';
import { encodeWav } from '../../src/audio/wav-writer.ts';
import { Random } from '../../src/random.ts';
import { describeWithProgram, scratchFolder } from '../support/command.ts';
import { decode, ffmpeg, from, largestDifference, testSignal } from './support.ts';

const folder = scratchFolder();
const RATE = 8000;
const SECONDS = 310;
const TOLERANCE = 1e-5;
const PATH = join(folder, 'long.mp3');
const ffmpegIsRunning = () => spawnSync('pgrep', ['-P', String(process.pid), 'ffmpeg']).status === 0;

async function decodeWithoutFfmpeg(bytes) {
  vi.stubEnv('PATH', folder);
  const audio = await decode(bytes);
  vi.unstubAllEnvs();
  return audio;
}

const HARMS = {
  'cut short': (bytes) => bytes.subarray(0, 0.6 * bytes.length),
  'with a stretch of zeros': (bytes) => bytes.fill(0, bytes.length >> 1, (bytes.length >> 1) + 20000),
  'with single bytes changed': (bytes) => {
    const random = new Random(1);
    for (let count = 0; count < 200; count++) bytes[Math.floor(random.uniform(0.2, 0.8) * bytes.length)] ^= 0xff;
    return bytes;
  },
  'joined to itself': (bytes) => Buffer.concat([bytes, bytes]),
};

describeWithProgram('ffmpeg', 'a long MP3, with ffmpeg and without', () => {
  beforeAll(() => {
    ffmpeg(['-i', '-', '-b:a', '16k', '-compression_level', '9', PATH], encodeWav(testSignal(SECONDS, RATE)));
  });
  afterEach(() => vi.unstubAllEnvs());

  it('gives the same samples, and exactly the same from any start', async () => {
    const whole = await decode(readFileSync(PATH));
    expect(whole).toMatchObject({ length: SECONDS * RATE, truncated: false });
    const alone = await decodeWithoutFfmpeg(readFileSync(PATH));
    expect(alone).toMatchObject({ length: SECONDS * RATE, truncated: false });
    expect(largestDifference(whole.samples, alone.samples)).toBeLessThanOrEqual(TOLERANCE);
    for (const start of [2, 151, 309]) {
      const part = await decode(readFileSync(PATH), { start });
      expect(part.length).toBe((SECONDS - start) * RATE);
      expect(largestDifference(part.samples, from(whole.samples, start * RATE))).toBe(0);
    }
  });

  it.each(Object.keys(HARMS))('keeps the same times when %s', async (harm) => {
    const bytes = HARMS[harm](readFileSync(PATH));
    const [helped, alone] = [await decode(bytes), await decodeWithoutFfmpeg(bytes)];
    expect(helped).toMatchObject({ length: alone.length, truncated: alone.truncated });
    const tails = [helped, alone].map(({ samples }) => from(samples, -20 * RATE));
    expect(largestDifference(...tails)).toBeLessThanOrEqual(TOLERANCE);
  });

  it('runs ffmpeg, and ends it when reading stops early', async () => {
    for await (const _ of (await openAudio(readFileSync(PATH))).blocks()) {
      expect(ffmpegIsRunning()).toBe(true);
      break;
    }
    await setTimeout(200);
    expect(ffmpegIsRunning()).toBe(false);
  });
});
