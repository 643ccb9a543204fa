import { execFileSync, spawnSync } from 'node:child_process';
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { afterEach, beforeAll, expect, it, vi } from 'vitest';
import { openAudio } from '../../src/audio/open.ts';
import { resample } from '../../src/audio/resampler.ts';
import { encodeWav } from '../../src/audio/wav-writer.ts';
import { describeWithProgram, overtalk, scratchFolder } from '../support/command.ts';
import { decode, ffmpeg, signalToError, testSignal, trickle } from './support.ts';

const folder = scratchFolder();
const pathOf = (name) => join(folder, name);
const RATE = 32000;
const signal = testSignal(3, RATE, 2);
const wav = encodeWav(signal);
const VIDEO = '-map 1 -c:v mpeg4';

/** ffmpeg's options for each file. */
const FILES = {
  'a.m4a': '-map 0 -aac_coder fast',
  'first.m4a': '-map 0 -aac_coder fast -movflags faststart',
  'a.aac': '-map 0 -aac_coder fast',
  'a.aiff': '-map 0 -c:a pcm_s24be',
  'a.caf': '-map 0 -c:a alac',
  'a.au': '-map 0',
  'adpcm.wav': '-map 0 -c:a adpcm_ms',
  'long-video.mp4': `-map 0 -aac_coder fast ${VIDEO}`,
  'pcm.mkv': `-map 0 -c:a pcm_s16le ${VIDEO}`,
};

describeWithProgram('ffmpeg', 'formats that go through ffmpeg', () => {
  beforeAll(() => {
    const files = {
      ...FILES,
      'mute.mp4': VIDEO,
      'mute.mkv': VIDEO,
      'mp3.avi': `-map 0 ${VIDEO}`,
      'a.ts': '-map 0',
      'a.mp2': '-map 0',
    };
    const outputs = Object.entries(files).flatMap(([name, options]) => [...options.split(' '), pathOf(name)]);
    ffmpeg(['-i', '-', '-f', 'lavfi', '-i', 'testsrc=size=32x32:rate=5:duration=5', ...outputs], wav);
  });
  afterEach(() => vi.unstubAllEnvs());

  it.each(Object.keys(FILES))('lines %s up with its source, from a file and from a pipe', async (name) => {
    for (const input of [pathOf(name), trickle(readFileSync(pathOf(name)), 60000)]) {
      const audio = await decode(input);
      expect(audio).toMatchObject({ sampleRate: RATE, channelCount: 2, truncated: false });
      expect(audio.length / RATE).toBeCloseTo(3, 1);
      expect(signalToError(signal.samples[1], audio.samples[1])).toBeGreaterThan(15);
    }
  });

  it.each(['mp3.avi', 'a.ts', 'a.mp2'])('does not take the MPEG frames inside %s for an MP3', async (name) => {
    const audio = await decode(pathOf(name));
    expect(Math.abs(audio.length / RATE - 3)).toBeLessThan(0.1);
    expect(audio.seekable).toBe(false);
  });

  it('has ffmpeg lower the rate of an MP4 on request, with no delay', async () => {
    const audio = await decode(pathOf('a.m4a'), { preferredRate: 16000 });
    expect(audio.sampleRate).toBe(16000);
    expect(signalToError(resample(signal.samples[1], RATE, 16000), audio.samples[1])).toBeGreaterThan(15);
  });

  it('knows the duration and the bit depth', async () => {
    expect(await decode(pathOf('a.aiff'))).toMatchObject({ duration: 3, bitDepth: 24 });
    expect((await decode(pathOf('a.m4a'))).bitDepth).toBeUndefined();
  });

  it.each(['first.m4a', 'a.aiff', 'pcm.mkv'])('gives what a truncated %s has, and says so', async (name) => {
    const bytes = readFileSync(pathOf(name));
    writeFileSync(pathOf('cut'), bytes.subarray(0, bytes.length / 2));
    const audio = await decode(pathOf('cut'));
    expect(audio.truncated).toBe(true);
    expect(audio.length / RATE).toBeGreaterThan(1);
  });

  it.each([
    ['mute.mp4', 'there is no audio track'],
    ['mute.mkv', 'there is no audio track'],
    ['unfinished.m4a', 'the MP4 has no index', () => readFileSync(pathOf('a.m4a')).subarray(0, 9000)],
    ['notes.mp3', 'not audio in a known format', () => 'Minutes of the meeting.\n'.repeat(100)],
    [
      'list.m3u8',
      'not audio in a known format',
      () => '#EXTM3U\n#EXT-X-TARGETDURATION:3\n#EXTINF:3,\na.aac\n#EXT-X-ENDLIST\n',
    ],
    ['list.wav', 'not audio in a known format', () => 'ffconcat version 1.0\nfile a.aac\n'],
    ['noise.flac', 'not audio in a known format', () => Buffer.alloc(5000, 'not a frame')],
  ])('refuses %s in one line', async (name, reason, contents) => {
    if (contents) writeFileSync(pathOf(name), contents());
    const error = await decode(pathOf(name)).catch((thrown) => thrown);
    expect(error).toMatchObject({ name: 'InputError', input: pathOf(name), reason: expect.stringContaining(reason) });
    expect(error.message).not.toContain('\n');
  });

  it('takes a name that looks like an option or a protocol for a name', () => {
    const names = ['-y.m4a', 'concat:a.aac|a.aac', 'pipe:0', '100%d ?.m4a'];
    for (const name of names) copyFileSync(pathOf('a.m4a'), pathOf(name));
    const { stdout } = overtalk(['detect', '-m', 'kurtosis', '-f', 'json', '--', ...names], { cwd: folder });
    const durations = stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).duration);
    expect(durations).toEqual(names.map(() => expect.closeTo(3, 1)));
  });

  it('does not take a stream that fails for one that has ended', async () => {
    async function* failing() {
      yield readFileSync(pathOf('a.au')).subarray(0, 100000);
      throw new Error('connection lost');
    }
    await expect(decode(failing())).rejects.toThrow('connection lost');
  });

  it('says how to install ffmpeg when it is missing', async () => {
    vi.stubEnv('PATH', folder);
    await expect(decode(pathOf('a.m4a'))).rejects.toThrow(/a\.m4a: .*need ffmpeg on the PATH.*apt install ffmpeg/);
  });

  it('ends ffmpeg when reading stops early, or never starts', async () => {
    for await (const _ of (await openAudio(pathOf('a.aiff'))).blocks()) break;
    await (await openAudio(pathOf('a.aiff'))).close();
    await setTimeout(200);
    expect(spawnSync('pgrep', ['-P', String(process.pid), 'ffmpeg']).status).toBe(1);
  });

  describeWithProgram('sox', 'from sox', () => {
    it('reads SPHERE', async () => {
      const name = 'a.sph';
      execFileSync('sox', ['-', pathOf(name)], { input: wav });
      const audio = await decode(pathOf(name));
      expect(audio).toMatchObject({ length: 3 * RATE, truncated: false });
      expect(signalToError(signal.samples[1], audio.samples[1])).toBeGreaterThan(80);
    });
  });
});
