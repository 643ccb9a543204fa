import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { parseFrameHeader } from '../../src/audio/codecs/mp3/header.ts';
import { resample } from '../../src/audio/resampler.ts';
import { encodeWav } from '../../src/audio/wav-writer.ts';
import { Random } from '../../src/random.ts';
import { describeWithProgram, scratchFolder } from '../support/command.ts';
import { decode, decodeWithFfmpeg, ffmpeg, from, largestDifference, signalToError, testSignal } from './support.ts';

const folder = scratchFolder();
const pathOf = (name) => join(folder, `${name}.mp3`);

/** Every rate has bands of its own, and the bit rates and modes reach different code tables. */
const STREAMS = [
  [8000, '-ac 1 -b:a 8k'],
  [11025, '-b:a 32k'],
  [12000, '-q:a 2'],
  [16000, '-ac 1 -b:a 160k'],
  [22050, '-b:a 48k'],
  [24000, '-b:a 96k -joint_stereo 0'],
  [32000, '-ac 1 -b:a 32k'],
  [44100, '-b:a 320k'],
  [48000, '-q:a 6'],
];

/** Bursts of noise call for short blocks. The right channel is close to the left, which calls for mid and side. */
function demandingSignal() {
  const [left, other] = testSignal(1.5, 48000, 2).samples;
  const random = new Random(1);
  for (let i = 0; i < left.length; i++) left[i] += random.uniform(-0.3, 0.3) * Math.exp(-(i % 11000) / 400);
  return { sampleRate: 48000, samples: [left, left.map((sample, i) => 0.9 * sample + 0.05 * other[i])] };
}

describeWithProgram('ffmpeg', 'the MP3 decoder', () => {
  beforeAll(() => {
    const outputs = STREAMS.flatMap(([rate, options]) => ['-ar', `${rate}`, ...options.split(' '), pathOf(rate)]);
    const oneSided = ['-af', 'pan=stereo|c0=c0|c1=0*c1', '-joint_stereo', '0', '-write_xing', '0'];
    const leftOnly = [44100, 22050].flatMap((rate) => ['-ar', `${rate}`, ...oneSided, pathOf(`left-${rate}`)]);
    ffmpeg(['-i', '-', ...outputs, ...leftOnly], encodeWav(demandingSignal()));
  });

  it.each(STREAMS)("agrees with ffmpeg's at %i Hz with %s", async (sampleRate) => {
    const audio = await decode(pathOf(sampleRate));
    const reference = decodeWithFfmpeg(pathOf(sampleRate), audio.channelCount);
    expect(audio).toMatchObject({ sampleRate, length: reference[0].length });
    // At 24 kHz ffmpeg ends a band at line 330, where LAME and we end it at 332.
    expect(largestDifference(audio.samples, reference)).toBeLessThan(sampleRate === 24000 ? 2e-3 : 1e-5);
  });

  it.each([44100, 22050])("agrees with ffmpeg's on intensity stereo at %i Hz", async (rate) => {
    // LAME never uses it, so the flag is set on frames whose right channel is silent.
    const path = pathOf(`left-${rate}`);
    const bytes = readFileSync(path);
    for (let at = bytes.indexOf(0xff); at < bytes.length; at += parseFrameHeader(bytes, at).bytes) bytes[at + 3] = 0x50;
    writeFileSync(path, bytes);
    const { samples } = await decode(path);
    expect(Math.max(...samples[1].subarray(0, 9000))).toBeGreaterThan(0.1);
    expect(largestDifference(samples, from(decodeWithFfmpeg(path, 2), 1105))).toBeLessThan(1e-5);
  });

  it.each([44100, 48000])('gives the same speech band from %i Hz at half the rate', async (rate) => {
    const full = await decode(pathOf(rate));
    const half = await decode(pathOf(rate), { preferredRate: 16000 });
    expect(half).toMatchObject({ sampleRate: rate / 2, length: Math.ceil(full.length / 2) });
    const [wanted, given] = [full, half].map(({ samples, sampleRate }) => resample(samples[1], sampleRate, 16000));
    expect(signalToError(wanted.subarray(100, -100), given.subarray(100))).toBeGreaterThan(60);
  });
});
