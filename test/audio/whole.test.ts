// All of a file's audio is heard, at the time at which a player plays it. Otherwise the stream says so.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, it, vi } from 'vitest';
import { openAudio } from '../../src/audio/open.ts';
import { encodeWav } from '../../src/audio/wav-writer.ts';
import { describeWithProgram, scratchFolder } from '../support/command.ts';
import {
  decode,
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
const RATE = 16000;
const PICTURE = '-f lavfi -i color=s=32x32:r=25:d=8';

/** A faint tone, which is loud for a quarter of a second from each of `times`. */
function beeps(seconds, times) {
  const gainAt = (time) => (times.some((start) => time >= start && time < start + 0.25) ? 0.8 : 0.01);
  return Float32Array.from({ length: seconds * RATE }, (_, i) => gainAt(i / RATE) * Math.sin(i / 5));
}

function save(name, ...parts) {
  writeFileSync(join(folder, name), Buffer.concat(parts));
  return join(folder, name);
}

/** `before` are options that precede the audio's input. */
function encode(name, samples, options = '', before = '') {
  const wav = encodeWav({ sampleRate: RATE, samples });
  ffmpeg([...words(before), '-i', '-', ...words(options), join(folder, name)], wav);
  return join(folder, name);
}
const bytesOf = (...args) => readFileSync(encode(...args));

/** One uncompressed frame of 192 mono samples at 16 kHz (RFC 9639), since ffmpeg cannot write these depths. */
function verbatimFlac(integers, depth) {
  const field = (value, width) => BigInt.asUintN(width, BigInt(value)).toString(2).padStart(width, '0');
  const toBytes = (bits) => Buffer.from(bits.match(/.{8}/g).map((byte) => Number.parseInt(byte, 2)));
  const withCrc = (bits, width, polynomial) => {
    let crc = 0;
    for (const bit of bits) crc = ((crc << 1) ^ (crc >> (width - 1) === Number(bit) ? 0 : polynomial)) % 2 ** width;
    return bits + field(crc, width);
  };
  const info = [field(0x80000022, 32), field(0xc000c0, 32), field(0, 48), field(RATE, 20), field(depth - 1, 8)];
  const header = withCrc(`${field(0xfff815, 24)}0000${depth === 12 ? '010' : '101'}${field(0, 9)}`, 8, 7);
  const frame = withCrc(header + field(2, 8) + integers.map((integer) => field(integer, depth)).join(''), 16, 0x8005);
  return Buffer.concat([Buffer.from('fLaC'), toBytes(info.join('') + field(192, 36) + field(0, 128) + frame)]);
}

/** The times of the beeps in any channel, found without holding the recording. */
async function hear(input, options?) {
  const audio = await openAudio(input, options);
  const times = [];
  let position = 0;
  for await (const channels of audio.blocks()) {
    for (const samples of channels) {
      for (let i = 0; i < samples.length; i++) {
        const time = (position + i) / audio.sampleRate;
        if (Math.abs(samples[i]) > 0.09 && time > (times.at(-1) ?? -1) + 0.5) times.push(time);
      }
    }
    position += channels[0].length;
  }
  return { ...audio, times, seconds: position / audio.sampleRate };
}

function expectBeeps(heard, times, tolerance) {
  expect(heard).toMatchObject({ truncated: false, warning: undefined });
  expect(heard.times.length).toBe(times.length);
  for (const [index, time] of times.entries()) expect(Math.abs(heard.times[index] - time)).toBeLessThan(tolerance);
}

describeWithProgram('ffmpeg', 'hearing all of a recording', () => {
  afterEach(() => vi.unstubAllEnvs());
  const early = beeps(2, [1]);
  const late = beeps(4, [3]);
  const both = beeps(4, [1, 3]);

  it.each([
    ['flac', '-ar 44100', '-ar 48000', 0.001],
    ['flac', '-ac 2', '-ar 8000 -sample_fmt s32', 0.001],
    ['mp3', '-ar 44100', '-ar 22050 -ac 2', 0.001],
    ['ogg', '-ar 44100 -ac 2', '-ar 16000', 0.01],
    ['wav', '-ar 8000', '-ar 48000 -ac 2', 0.001],
    ['webm', '-ac 2', '-c:a libvorbis', 0.02],
    ['aac', '-ar 16000', '-ar 48000 -ac 2', 0.15],
    ['ac3', '-ar 48000 -ac 2', '-ar 32000 -ac 6', 0.05],
    ['ts', '-c:a ac3 -ar 48000 -ac 2', '-c:a ac3 -ar 48000 -ac 6', 0.05],
  ])('follows a change in %s from %s to %s', async (type, first, second, tolerance) => {
    const parts = [bytesOf(`1.${type}`, early, first), bytesOf(`2.${type}`, late, second)];
    expectBeeps(await hear(save(`changing.${type}`, ...parts)), [1, 5], tolerance);
    expectBeeps(await hear(trickle(Buffer.concat(parts), 30000)), [1, 5], tolerance);
  });

  it('gives the same samples from any start after a change of rate', async () => {
    const joined = Buffer.concat([bytesOf('1.flac', early, '-ar 48000'), bytesOf('2.flac', both, '-ar 44100')]);
    const whole = await decode(joined);
    const part = await decode(joined, { start: 4.3 });
    expect(part.length).toBe(1.7 * 48000);
    expect(largestDifference(part.samples, from(whole.samples, 4.3 * 48000))).toBe(0);
  });

  it('hears the right channel of an MP3 that begins in mono', async () => {
    const stereo = bytesOf('2.mp3', [beeps(4, []), late]);
    expectBeeps(await hear(Buffer.concat([bytesOf('1.mp3', early), stereo])), [1, 5], 0.15);
  });

  it.each(['webm', 'm4a', 'mka -c:a aac', 'flv -c:a aac', 'ts'])('starts %s at its first sound', async (type) => {
    const [extension, ...options] = words(type);
    const heard = await hear(encode(`later.${extension}`, both, `${options.join(' ')} -output_ts_offset 280`));
    expectBeeps(heard, [1, 3], 0.08);
    expect(heard.duration).toBeCloseTo(4, 0);
  });

  it.each([
    ['ts', '-c:v mpeg2video -ar 48000'],
    ['mp4', '-c:v mpeg4'],
    ['mkv', '-c:v mpeg4 -c:a libopus'],
  ])('keeps a late start in %s', async (type, options) => {
    expectBeeps(await hear(encode(`late.${type}`, both, options, `${PICTURE} -itsoffset 2`)), [3, 5], 0.08);
  });

  it.each([
    ['webm', '', 700],
    ['opus', '-page_duration 20000', 700],
    ['mka', '-c:a aac', 5],
    ['mka', '-c:a aac', 700],
    ['ts', '', 45],
  ])('keeps pauses in %s %s of %i s', async (type, options, pause) => {
    const filter = `-af asetpts=PTS+${pause}*(gte(T\\,2)+gte(T\\,4))/TB`;
    const path = encode(`paused.${type}`, beeps(6, [1, 3, 5]), `${filter} ${options}`);
    expectBeeps(await hear(path, { preferredRate: 8000 }), [1, 3 + pause, 5 + 2 * pause], 0.15);
  });

  it('leaves out the padding at the end of an M4A', async () => {
    expect((await decode(encode('odd.m4a', both, '-af atrim=end=3.137'))).length).toBe(3.137 * RATE);
  });

  it.each(['a.caf', 'a.avi', 'a.flv -ar 22050', 'a.w64', 'a.wma', 'v.flv -ar 22050', 'v.wmv', 'v.webm'])(
    'says that %s is cut short',
    async (file) => {
      const [name, ...options] = words(file);
      const bytes = bytesOf(name, both, options.join(' '), name.startsWith('v') ? PICTURE : '');
      expect(await decode(bytes)).toMatchObject({ truncated: false, warning: undefined });
      const cut = await decode(save(`cut-${name}`, bytes.subarray(0, 0.6 * bytes.length)));
      expect(cut).toMatchObject({ truncated: true, warning: expect.stringContaining('cut short') });
    },
  );

  it.each(['m4a', 'aiff', 'wma'])('says that a second %s in the file is not read', async (type) => {
    const bytes = bytesOf(`one.${type}`, beeps(6, []));
    expect((await decode(save(`two.${type}`, bytes, bytes))).warning).toMatch(/what follows 6\.\d s cannot be read/);
  });

  it('says that an M4A is damaged, and keeps its times', async () => {
    const bytes = bytesOf('damaged.m4a', both);
    const heard = await hear(bytes.fill(0x55, Math.floor(0.4 * bytes.length), bytes.length >> 1));
    expect(heard.warning).toContain('damaged');
    expect(heard.times.at(-1)).toBeCloseTo(3, 1);
  });

  it.each([
    ['mp4', ''],
    ['mkv', '-c:a libopus'],
    ['mkv', '-c:a aac'],
  ])('reads each track of %s %s on one clock', async (type, codec) => {
    const first = save('first.wav', encodeWav({ sampleRate: RATE, samples: early }));
    const tags = `-metadata:s:1 ${type === 'mp4' ? 'handler_name' : 'title'}=Bob -metadata:s:1 language=fra`;
    const path = encode(`two.${type}`, late, `-map 0 -map 1 ${codec} ${tags}`, `-i ${first} -itsoffset 1`);
    expectBeeps(await hear(path), [1], 0.08);
    const second = await hear(path, { track: 2 });
    expectBeeps(second, [4], 0.08);
    expect(second.audioTracks).toEqual([{}, { name: 'Bob', language: 'fra' }]);
    await expect(hear(path, { track: 3 })).rejects.toThrow('there is no audio track 3');
    expect((await hear(trickle(readFileSync(path)))).warning).toContain('only the first of 2 audio tracks');
  });

  it.each([12, 20])('hands a FLAC of %i bits to ffmpeg, and refuses it by name without', async (depth) => {
    const integers = Array.from({ length: 192 }, (_, i) => (i - 96) * 2 ** (depth - 8));
    const { samples } = await decode(verbatimFlac(integers, depth));
    expect([...samples[0]]).toEqual(integers.map((integer) => integer / 2 ** (depth - 1)));
    vi.stubEnv('PATH', folder);
    await expect(decode(verbatimFlac(integers, depth))).rejects.toThrow('FLAC of 8, 16, 24 or 32 bits; other formats');
  });

  describeWithProgram('sox', 'from sox', () => {
    it('keeps the silence in AMR', async () => {
      const path = join(folder, 'silent.amr');
      const input = encodeWav(testSignal(1, 8000));
      execFileSync('sox', ['-', '-t', 'amr-nb', path, 'pad', '5', '6'], { input });
      const heard = await hear(path);
      expect(heard).toMatchObject({ warning: undefined, seconds: 12 });
      expect(heard.times[0]).toBeCloseTo(5, 0);
    });
  });
});

describeWithProgram('ffmpeg', 'long MP3 and FLAC files', () => {
  afterEach(() => vi.unstubAllEnvs());
  const options = { preferredRate: 8000 };
  const [short] = testSignal(10, RATE).samples;
  const long = (name, more = '') => encode(name, short, `-af aloop=12:${short.length} ${more}`);
  const withoutFfmpeg = async (path) => {
    vi.stubEnv('PATH', folder);
    return decode(path, options).finally(() => vi.unstubAllEnvs());
  };

  it.each([
    ['long.mp3', '-compression_level 9'],
    ['untagged.mp3', '-compression_level 9 -write_xing 0'],
    ['long.flac', ''],
  ])('gives %s the same times with ffmpeg and without, and from any start', async (name, more) => {
    const path = long(name, more);
    const [whole, builtIn] = [await decode(path, options), await withoutFfmpeg(path)];
    expect(whole).toMatchObject({ sampleRate: 8000, truncated: false, warning: undefined });
    expect(Math.abs(whole.length - builtIn.length)).toBeLessThanOrEqual(1);
    expect(signalToError(builtIn.samples[0], whole.samples[0])).toBeGreaterThan(15);
    expect(largestDifference(builtIn.samples, whole.samples)).toBeGreaterThan(0);
    const part = await decode(path, { ...options, start: 8.5 });
    expect(part.length).toBe(whole.length - 8.5 * 8000);
    expect(largestDifference(part.samples, from(whole.samples, 8.5 * 8000))).toBeLessThan(1e-6);
  });

  it.each(['mp3', 'flac'])('gives the same warnings for %s with ffmpeg and without', async (type) => {
    const bytes = readFileSync(join(folder, `long.${type}`));
    const middle = bytes.length >> 1;
    const files = [
      [save(`joined.${type}`, bytes, id3Tag(500), bytes), undefined, 260],
      [save(`cut.${type}`, bytes.subarray(0, 0.95 * bytes.length)), expect.stringContaining('cut short'), 123.5],
      [save(`damaged.${type}`, bytes.fill(0, middle, middle + 500)), expect.stringContaining('damaged'), 130],
    ];
    for (const [path, warning, seconds] of files) {
      for (const audio of [await decode(path, options), await withoutFfmpeg(path)]) {
        expect(audio.warning).toEqual(warning);
        expect(audio.length / 8000).toBeCloseTo(seconds, 0);
      }
    }
  });
});
