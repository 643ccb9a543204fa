import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { ByteReader, memorySource } from '../../src/audio/byte-reader.ts';
import { findFirstFrame } from '../../src/audio/formats/mp3-frames.ts';
import { openAudio } from '../../src/audio/open.ts';
import { resample } from '../../src/audio/resampler.ts';
import { encodeWav } from '../../src/audio/wav-writer.ts';
import { InputError } from '../../src/errors.ts';
import { Random } from '../../src/random.ts';
import { describeWithProgram, scratchFolder } from '../support/command.ts';
import {
  decode,
  decodeWithFfmpeg,
  ffmpeg,
  from,
  id3Tag,
  largestDifference,
  signalToError,
  testSignal,
  trickle,
  words,
} from './support.ts';

const folder = scratchFolder();
const RATE = 48000;
const SECONDS = 6;
const signal = testSignal(SECONDS, RATE, 2);

/** ffmpeg's options for each file, and how closely its decoder and ours must agree. */
const FILES = {
  'a.flac': ['', 0],
  'a.mp3': ['', 1e-5],
  'vbr.mp3': ['-q:a 5', 1e-5],
  'a.opus': ['-compression_level 0', 0.01],
  'vorbis.ogg': ['-c:a libvorbis', 1e-5],
  'flac.ogg': ['-c:a flac', 0],
  'opus.webm': ['-compression_level 0 -cluster_time_limit 500', 0.01],
  'vorbis.webm': ['-c:a libvorbis -cluster_time_limit 500', 1e-5],
  'flac.mka': ['-c:a flac -cluster_time_limit 500', 0],
};
const NAMES = Object.keys(FILES);
const pathOf = (name) => join(folder, name);
const bytesOf = (name) => readFileSync(pathOf(name));

function encode(source, options, name) {
  ffmpeg(['-i', '-', ...words(options), pathOf(name)], encodeWav(source, 's24le'));
  return pathOf(name);
}

describeWithProgram('ffmpeg', 'built-in decoders', () => {
  const whole = {};
  beforeAll(async () => {
    ffmpeg(['-i', '-', ...NAMES.flatMap((name) => [...words(FILES[name][0]), pathOf(name)])], encodeWav(signal));
    for (const name of NAMES) whole[name] = await decode(pathOf(name));
  });

  describe.each(NAMES)('%s', (name) => {
    it('lines up with the source to the sample, and agrees with ffmpeg', () => {
      const audio = whole[name];
      expect(audio).toMatchObject({ sampleRate: RATE, channelCount: 2, truncated: false, warning: undefined });
      expect(audio.duration).toBeCloseTo(SECONDS, 1);
      // WebM states its length in milliseconds, and ffmpeg counts Vorbis's padding in it.
      const slack = { 'opus.webm': RATE / 1000, 'vorbis.webm': 1024 }[name] ?? 0;
      expect(Math.abs(audio.length - SECONDS * RATE)).toBeLessThanOrEqual(slack);
      expect(signalToError(signal.samples[1], audio.samples[1])).toBeGreaterThan(20);
      expect(largestDifference(audio.samples, decodeWithFfmpeg(pathOf(name), 2))).toBeLessThanOrEqual(FILES[name][1]);
    });

    it('reads the same from a pipe, and behind an ID3 tag', async () => {
      for (const input of [trickle(bytesOf(name)), new Blob([id3Tag(70000), bytesOf(name)])]) {
        const audio = await decode(input);
        expect(audio).toMatchObject({ length: whole[name].length, truncated: false });
        expect(largestDifference(audio.samples, whole[name].samples)).toBe(0);
      }
    });

    it('reads a range exactly', async () => {
      const audio = await decode(pathOf(name), { start: 4.5, end: 5.25 });
      expect(audio).toMatchObject({ length: 0.75 * RATE, duration: 0.75 });
      expect(largestDifference(audio.samples, from(whole[name].samples, 4.5 * RATE))).toBe(0);
      expect((await decode(pathOf(name), { start: 100 })).length).toBe(0);
    });

    it('gives what a truncated file has, and says so', async () => {
      const bytes = bytesOf(name);
      const audio = await decode(bytes.subarray(0, bytes.length * 0.6));
      expect(audio).toMatchObject({ truncated: true, warning: expect.stringMatching(/cut short at [23]\.\d s/) });
      expect(audio.length / whole[name].length).toBeGreaterThan(0.4);
      expect(largestDifference(audio.samples, whole[name].samples)).toBe(0);
    });

    it('keeps its times after a damaged stretch', async () => {
      const bytes = bytesOf(name);
      const at = Math.floor(bytes.length * 0.3);
      const audio = await decode(bytes.fill(0, at, at + 2500));
      const tail = (samples) => samples[0].subarray(5 * RATE);
      // WebM's times are rounded. MP3 has none, so what is lost shortens it.
      expect(audio.truncated).toBe(name.endsWith('mp3'));
      expect(audio.warning).toMatch(/damaged at [012]\.\d s/);
      const missing = Math.abs(audio.length - whole[name].length) / RATE;
      if (name.endsWith('mp3')) expect(missing).toBeLessThan((2500 / bytes.length) * SECONDS + 0.1);
      else if (/webm|mka/.test(name)) expect(missing).toBeLessThan(0.1);
      else expect(signalToError(tail(whole[name].samples), tail(audio.samples))).toBeGreaterThan(60);
    });

    it('answers seeded damage with audio or an InputError, and prints nothing', async () => {
      const print = vi.spyOn(console, 'error');
      // What is no longer recognised would go to ffmpeg, which is slow to start and not ours to fuzz.
      vi.stubEnv('PATH', folder);
      onTestFinished(() => void vi.unstubAllEnvs());
      const random = new Random(NAMES.indexOf(name));
      const original = bytesOf(name).subarray(0, 20000);
      for (let run = 0; run < 40; run++) {
        const bytes = Buffer.from(original.subarray(0, 1 + random.logUniform(40, 40000)));
        for (let count = random.logUniform(1, 30); count > 0; count--) {
          bytes[Math.floor(random.logUniform(4, bytes.length))] = random.pick([0, 255, random.below(256)]);
        }
        const outcome = await decode(bytes, { end: 2 }).catch((error) => error);
        if (outcome instanceof Error) expect(outcome, outcome.stack).toBeInstanceOf(InputError);
        else expect(outcome.samples.every((samples) => samples.every(Number.isFinite))).toBe(true);
      }
      expect(print).not.toHaveBeenCalled();
    });
  });

  it.each(NAMES)('reads all of two %s joined byte for byte', async (name) => {
    const audio = await decode(Buffer.concat([bytesOf(name), bytesOf(name)]));
    expect(Math.abs(audio.length / RATE - 2 * SECONDS)).toBeLessThan(0.1);
    expect(audio).toMatchObject({ truncated: false, warning: undefined });
    for (const start of [2, 5.5, 9]) {
      const part = await decode(Buffer.concat([bytesOf(name), bytesOf(name)]), { start });
      expect(part.length).toBe(audio.length - start * RATE);
      expect(signalToError(audio.samples[0].subarray(start * RATE), part.samples[0])).toBeGreaterThan(100);
    }
  });

  it.each(['a.flac', 'a.mp3', 'a.opus'])('warns of other data after %s, but not of tags or zeros', async (name) => {
    const ending = async (...parts) => (await decode(Buffer.concat([bytesOf(name), ...parts]))).warning;
    expect(await ending(Buffer.alloc(200000, 'other data'))).toMatch(/what follows 6\.0 s cannot be read/);
    expect(await ending(id3Tag(5000), Buffer.from('TAG'.padEnd(128)))).toBeUndefined();
    expect(await ending(Buffer.alloc(200000))).toBeUndefined();
  });

  it('keeps the times of an MP3 in which most frames are garbled', async () => {
    const bytes = bytesOf('a.mp3');
    const random = new Random(4);
    const frameBytes = 384;
    const frames = bytes.subarray(bytes.length % frameBytes);
    for (let at = 2 * frameBytes; at < 0.8 * frames.length; at++)
      if (at % frameBytes >= 4) frames[at] = random.below(256);
    const audio = await decode(bytes);
    expect(audio.length).toBe(SECONDS * RATE);
    expect(largestDifference(from(audio.samples, 5.5 * RATE), from(whole['a.mp3'].samples, 5.5 * RATE))).toBeLessThan(
      1e-5,
    );
  });

  it('does not take quiet samples with no header for an MP3', async () => {
    const random = new Random(5);
    const hiss = () => Int16Array.from({ length: 30000 }, () => random.normal(0, 12)).buffer;
    for (let run = 0; run < 30; run++)
      expect(await findFirstFrame(new ByteReader(memorySource(new Uint8Array(hiss()))))).toBeUndefined();
  });

  it.each(['a.flac', 'a.opus', 'vorbis.ogg'])('refuses %s when only its header is left', async (name) => {
    const bytes = bytesOf(name).fill(7, name === 'a.flac' ? 8300 : 4500);
    await expect(decode(bytes)).rejects.toThrow('the audio is damaged');
  });

  it('decodes two recordings at once', async () => {
    const names = ['a.flac', 'a.mp3', 'a.opus'].flatMap((name) => [name, name]);
    const all = await Promise.all(names.map((name) => decode(trickle(bytesOf(name)))));
    for (const [i, name] of names.entries()) expect(largestDifference(all[i].samples, whole[name].samples)).toBe(0);
  });

  it.each(['a.flac', 'a.mp3', 'a.opus', 'opus.webm'])('yields %s from a pipe that has not ended', async (name) => {
    async function* stalled() {
      yield bytesOf(name).subarray(0, bytesOf(name).length / 2);
      await new Promise(() => {});
    }
    let frames = 0;
    for await (const [samples] of (await openAudio(stalled())).blocks()) {
      frames += samples.length;
      if (frames >= 2 * RATE) break;
    }
    expect(frames).toBeGreaterThanOrEqual(2 * RATE);
  });

  it.each([
    ['-compression_level 0', 8000, 1],
    ['-compression_level 12 -sample_fmt s32', 96000, 2],
    ['-ch_mode left_side -frame_size 192', 44100, 2],
    ['-ch_mode right_side -frame_size 1001', 11025, 2],
    ['-ch_mode mid_side -frame_size 65535', 37800, 2],
    ['-frame_size 16384', 48000, 8],
  ])('decodes FLAC made with %s exactly', async (options, rate, channelCount) => {
    const source = testSignal(1.5, rate, channelCount);
    const random = new Random(3);
    const tenth = Math.floor(rate / 10);
    for (const samples of source.samples) {
      samples.fill(0.25, 0, 3 * tenth);
      for (let i = 3 * tenth; i < 6 * tenth; i++) samples[i] = random.uniform(-1, 1);
      for (let i = 6 * tenth; i < 9 * tenth; i++) samples[i] = Math.round(64 * samples[i]) / 64;
      samples[12 * tenth] = -1;
    }
    const path = encode(source, options, 'variant.flac');
    const audio = await decode(path);
    expect(audio).toMatchObject({ length: source.samples[0].length, bitDepth: 24, truncated: false });
    expect(largestDifference(audio.samples, (await decode(encodeWav(source, 's24le'))).samples)).toBe(0);
  });

  it('keeps the last frame of a FLAC that ends in an ID3v1 tag', async () => {
    const audio = await decode(Buffer.concat([bytesOf('a.flac'), Buffer.from('TAG'.padEnd(128))]));
    expect(audio).toMatchObject({ length: SECONDS * RATE, truncated: false });
  });

  it.each([
    ['tagged.mp3', '', 8000],
    ['untagged.mp3', '-write_xing 0', 16000],
  ])('removes the delay of %s', async (name, options, rate) => {
    const source = testSignal(1, rate);
    const audio = await decode(encode(source, options, name));
    expect(audio).toMatchObject({ sampleRate: rate, channelCount: 1, truncated: false });
    expect(signalToError(source.samples[0], audio.samples[0])).toBeGreaterThan(15);
  });

  it('finds MP3 frames after padding, and in a stream that was joined midway', async () => {
    const bytes = bytesOf('a.mp3');
    expect((await decode(Buffer.concat([Buffer.alloc(2000), bytes]))).length).toBe(SECONDS * RATE);
    expect((await decode(bytes.subarray(bytes.length / 2 + 7))).length / RATE).toBeCloseTo(SECONDS / 2, 1);
  });

  it.each(['flac', 'mp3', 'ogg', 'opus', 'webm'])('reads %s that was written to a pipe', async (format) => {
    const audio = await decode(trickle(ffmpeg(['-i', '-', '-t', '1', '-f', format, '-'], encodeWav(signal))));
    expect(audio.truncated).toBe(false);
    expect(audio.length / RATE).toBeCloseTo(1, 1);
    expect(signalToError(signal.samples[0].subarray(0, RATE), audio.samples[0])).toBeGreaterThan(20);
  });

  it.each(['surround.opus', 'surround.ogg'])('gives the channels of %s in WAV order', async (name) => {
    const source = testSignal(0.5, RATE, 6);
    const { samples } = await decode(encode(source, '', name));
    for (const channel of [0, 1, 2, 4, 5]) {
      expect(signalToError(source.samples[channel], samples[channel])).toBeGreaterThan(10);
    }
  });

  it('does not exhaust the fixed memory of libopus over many recordings', async () => {
    const bytes = ffmpeg(['-i', '-', '-t', '0.05', '-f', 'opus', '-'], encodeWav(testSignal(0.05, RATE, 2)));
    for (let run = 0; run < 700; run++) await decode(bytes, { end: 0.01 });
    expect(largestDifference((await decode(pathOf('a.opus'))).samples, whole['a.opus'].samples)).toBe(0);
  });

  it('decodes Opus straight at a preferred rate', async () => {
    const audio = await decode(pathOf('a.opus'), { preferredRate: 16000 });
    expect(audio).toMatchObject({ sampleRate: 16000, length: SECONDS * 16000 });
    expect(signalToError(resample(signal.samples[0], RATE, 16000), audio.samples[0])).toBeGreaterThan(20);
  });

  it.each(['video.webm', 'video.ogv'])('reads the audio of %s', async (name) => {
    const video = '-f lavfi -i testsrc=size=32x32:rate=5 -t 1 -map 1 -map 0 -deadline realtime';
    const codecs = name.endsWith('webm') ? '-c:v libvpx' : '';
    const audio = await decode(encode(signal, `${video} ${codecs}`, name));
    expect(audio.length / RATE).toBeCloseTo(1, 1);
    expect(signalToError(signal.samples[0].subarray(0, RATE), audio.samples[0])).toBeGreaterThan(20);
  });

  it.each([
    ['paused.webm', ''],
    ['paused.opus', '-page_duration 20000'],
  ])('keeps a pause in %s as silence', async (name, options) => {
    const audio = await decode(encode(signal, `-af asetpts=PTS+2*gte(T\\,1)/TB -t 4 ${options}`, name));
    expect(audio.length / RATE).toBeCloseTo(4, 1);
    expect(audio.samples[0].subarray(1.2 * RATE, 2.8 * RATE).every((sample) => sample === 0)).toBe(true);
  });
});
