import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { describe, expect, it } from 'vitest';
import { hasRecordingExtension } from '../../src/audio/extensions.ts';
import { openAudio } from '../../src/audio/open.ts';
import { readMono } from '../../src/audio/read.ts';
import { encodeWav } from '../../src/audio/wav-writer.ts';
import { InputError, UsageError } from '../../src/errors.ts';
import { Random } from '../../src/random.ts';
import { scratchFolder } from '../support/command.ts';
import { decode, from, largestDifference, testSignal, trickle } from './support.ts';

const folder = scratchFolder();
const signal = testSignal(10, 8000, 2);
const wav = encodeWav(signal, 'f32le');

function file(name, contents) {
  writeFileSync(join(folder, name), contents);
  return join(folder, name);
}

const withSample = (value) => ({ sampleRate: 8000, samples: new Float32Array(8000).fill(value, 4000, 4001) });
const silence = (sampleRate, channelCount) => ({ sampleRate, samples: Array(channelCount).fill(new Float32Array(8)) });

describe('openAudio', () => {
  it('reads a range from every kind of input, whatever its name', async () => {
    const audioBuffer = { sampleRate: 8000, numberOfChannels: 2, getChannelData: (index) => signal.samples[index] };
    const encoded = [
      file('wrong.mp3', wav),
      wav,
      wav.buffer,
      new File([wav], 'a.ogg'),
      new Response(wav),
      trickle(wav),
    ];
    for (const input of [...encoded, signal, audioBuffer]) {
      const audio = await decode(input, { start: 1, end: 9.5 });
      expect(audio).toMatchObject({ sampleRate: 8000, length: 68000, duration: 8.5 });
      expect(largestDifference(audio.samples, from(signal.samples, 8000))).toBe(0);
    }
  });

  it.each([
    ['no such file or directory', () => join(folder, 'missing.wav')],
    ['this is a folder', () => folder],
    ['the file is empty', () => file('empty.wav', '')],
    ['the WAV header is damaged or cut short', () => file('header.wav', wav.subarray(0, 30))],
    ['the sample rate is 100 Hz', () => file('slow.wav', encodeWav(silence(100, 1)))],
    ['the sample rate is 1000000 Hz', () => file('fast.wav', encodeWav(silence(1e6, 1)))],
    ['there are 65 channels', () => file('wide.wav', encodeWav(silence(8000, 65)))],
    ['the sample at 0.500 s is NaN', () => file('nan.wav', encodeWav(withSample(Number.NaN), 'f32le'))],
    ['the sample at 0.500 s is -Infinity', () => file('infinite.wav', encodeWav(withSample(-Infinity), 'f32le'))],
  ])('says "%s"', async (reason, make) => {
    const path = make();
    const error = await decode(path).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toContain(`${path}: ${reason}`);
  });

  it.each([
    [withSample(Number.NaN), 'is NaN'],
    [{ sampleRate: 8000, samples: [new Float32Array(2), new Float32Array(3)] }, 'differ in length'],
    [{ sampleRate: 8000, samples: [0, 1] }, 'must be a Float32Array'],
    [{ sampleRate: 8000, samples: [] }, 'there are 0 channels'],
    [{ samples: new Float32Array(2) }, 'the sample rate is undefined'],
  ])('checks samples in memory (%#)', async (samples, reason) => {
    await expect(decode(samples)).rejects.toThrow(reason);
  });

  it.each([
    [42, {}],
    [wav, { start: -1 }],
    [wav, { track: 0 }],
    [wav, { start: 2, end: 1 }],
    [wav, { raw: { encoding: 'mp3' } }],
  ])('refuses wrong arguments (%#)', async (input, options) => {
    await expect(openAudio(input, options)).rejects.toBeInstanceOf(UsageError);
  });

  it('takes 16-bit samples', async () => {
    const { samples } = await decode({ sampleRate: 8000, samples: Int16Array.of(-32768, 16384) });
    expect([...samples[0]]).toEqual([-1, 0.5]);
  });

  it('does not take an error page for audio', async () => {
    const missing = new Response('nothing here', { status: 404, statusText: 'Not Found' });
    await expect(decode(missing)).rejects.toThrow('audio: the server answered 404 Not Found');
  });

  it.each([0, 30, 5000])('ends a stream that stalls after %i bytes when the signal fires', async (count) => {
    const stream = new PassThrough();
    stream.write(wav.subarray(0, count));
    await expect(decode(stream, { signal: AbortSignal.timeout(30) })).rejects.toMatchObject({ name: 'TimeoutError' });
    expect(stream.destroyed).toBe(true);
  });

  it('lets a timer abort samples in memory', async () => {
    const long = { sampleRate: 8000, samples: new Float32Array(1 << 23) };
    const audio = await openAudio(long, { signal: AbortSignal.timeout(1) });
    const work = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
    const read = async () => {
      for await (const _ of audio.blocks()) work();
    };
    await expect(read()).rejects.toMatchObject({ name: 'TimeoutError' });
  });

  it.runIf(process.platform === 'linux')('releases the file however reading ends', async () => {
    const path = file('released.wav', wav);
    const before = readdirSync('/proc/self/fd').length;
    await decode(path);
    await (await openAudio(path)).close();
    for await (const _ of (await openAudio(path)).blocks()) break;
    await decode(file('broken.wav', wav.subarray(0, 30))).catch(() => {});
    expect(readdirSync('/proc/self/fd').length).toBe(before);
  });

  it('answers seeded damage to a WAV header with audio or an InputError', async () => {
    const random = new Random(1);
    const original = encodeWav(testSignal(0.01, 8000, 2));
    for (let run = 0; run < 300; run++) {
      const bytes = original.slice(0, 12 + random.below(200));
      // The signature and the codec stay, or the bytes would go to ffmpeg.
      for (let count = 0; count < 2; count++)
        bytes[random.pick([4, 16, 22, 24, 28, 32, 40]) + random.below(2)] = random.below(256);
      const outcome = await decode(run % 2 ? bytes : trickle(bytes, 9)).catch((error) => error);
      if (outcome instanceof Error) expect(outcome, outcome.stack).toBeInstanceOf(InputError);
      else expect(outcome.length).toBeLessThan(bytes.length);
    }
  });
});

it('reads the mean of the channels at another rate', async () => {
  const samples = [new Float32Array(48000).fill(0.2), new Float32Array(48000).fill(0.6)];
  const mono = await readMono({ sampleRate: 48000, samples }, 16000);
  expect(mono.length).toBe(16000);
  expect(mono[8000]).toBeCloseTo(0.4, 5);
});

it('knows recordings by their extension, in any letter case', () => {
  expect(['a.WAV', 'b.c.mp4', 'wav', 'a.rttm'].map(hasRecordingExtension)).toEqual([true, true, false, false]);
});
