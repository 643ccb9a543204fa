import { execFileSync } from 'node:child_process';
import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { PCM_ENCODINGS } from '../../src/audio/types.ts';
import { encodePcm, encodeWav, wavHeader } from '../../src/audio/wav-writer.ts';
import { describeWithProgram, scratchFolder } from '../support/command.ts';
import { decode, decodeWithFfmpeg, ffmpeg, from, id3Tag, largestDifference, testSignal, trickle } from './support.ts';

const folder = scratchFolder();
const signal = testSignal(0.5, 22050, 2);
const plain = Buffer.from(encodeWav(signal));
const expected = (await decode(plain)).samples;

function withSizes(riffSize, dataSize) {
  const bytes = Buffer.from(plain);
  bytes.writeUInt32LE(riffSize, 4);
  bytes.writeUInt32LE(dataSize, 40);
  return bytes;
}

function chunk(id, body) {
  const header = Buffer.from(`${id}size`);
  header.writeUInt32LE(body.length, 4);
  return Buffer.concat([header, Buffer.from(body)]);
}

const beforeData = (...parts) => Buffer.concat([plain.subarray(0, 36), ...parts, plain.subarray(36)]);

describe('WAV headers', () => {
  it.each([
    ['no length, as ffmpeg pipes it', withSizes(0xffffffff, 0xffffffff)],
    ['no length, as sox pipes it', withSizes(0x7ffff024, 0x7ffff000)],
    ['no length, as arecord pipes it', withSizes(0x80000024, 0x80000000)],
    ['sizes of zero, as a recorder that crashed leaves them', withSizes(0, 0)],
    ['a data size of zero alone', withSizes(plain.length - 8, 0)],
    ['a stale size, as a recorder that died leaves it', withSizes(8036, 8000)],
    ['a chunk of odd size', beforeData(chunk('note', 'abc'), Buffer.alloc(1))],
    ['a chunk of odd size with no padding', beforeData(chunk('note', 'abc'))],
    ['five megabytes before the data', beforeData(chunk('JUNK', Buffer.alloc(5e6)))],
    ['tags after the data', Buffer.concat([plain, chunk('LIST', 'INFO and so on')])],
    ['an ID3 tag in front', Buffer.concat([id3Tag(300), plain])],
  ])('reads %s', async (_, bytes) => {
    for (const input of [bytes, new Blob([bytes]), trickle(bytes)]) {
      const audio = await decode(input);
      expect(audio).toMatchObject({ sampleRate: 22050, length: 11025, truncated: false, bitDepth: 16 });
      expect(largestDifference(audio.samples, expected)).toBe(0);
    }
  });

  it('reads no samples from an empty file, even with tags after it', async () => {
    const header = Buffer.from(encodeWav({ sampleRate: 8000, samples: new Float32Array() }));
    const tagged = Buffer.concat([header, chunk('LIST', 'INFO and so on')]);
    tagged.writeUInt32LE(tagged.length - 8, 4);
    for (const bytes of [header, tagged]) expect(await decode(bytes)).toMatchObject({ length: 0, truncated: false });
  });

  it('reads both of two files that were joined, with tags between them', async () => {
    const joined = Buffer.concat([plain, chunk('LIST', 'INFO and so on'), id3Tag(50), plain]);
    for (const input of [joined, trickle(joined)]) {
      const audio = await decode(input, { start: 0.2 });
      expect(audio).toMatchObject({ length: 22050 - 4410, warning: undefined });
      expect(largestDifference(from(audio.samples, 11025 - 4410), expected)).toBe(0);
    }
  });

  it('writes 16-bit samples as they are', () => {
    const samples = Int16Array.of(-32768, -1, 0, 1, 12345, 32767);
    expect(new Int16Array(encodeWav({ sampleRate: 8000, samples }).slice(44).buffer)).toEqual(samples);
    expect(() => encodeWav({ sampleRate: 8000, samples: Int32Array.of(1) })).toThrow('must be a Float32Array');
  });

  it('gives what a truncated file has, and says so', async () => {
    const cut = plain.subarray(0, 44 + 4 * 1000 + 3);
    expect(await decode(cut)).toMatchObject({ length: 1000, truncated: true, duration: 1000 / 22050 });
    expect(await decode(trickle(cut))).toMatchObject({ length: 1000, truncated: true });
  });

  it('writes and reads RF64 past 4 GiB', async () => {
    const path = join(folder, 'long.wav');
    const frames = 2 ** 30 + 22050;
    const header = wavHeader({ sampleRate: 22050, channelCount: 2, encoding: 's16le' }, frames);
    writeFileSync(path, header);
    truncateSync(path, header.length + 4 * (frames - 11025));
    writeFileSync(path, encodePcm(signal.samples, 's16le'), { flag: 'a' });
    const audio = await decode(path, { start: (frames - 11025) / 22050 });
    expect(Buffer.from(header).toString('latin1', 0, 4)).toBe('RF64');
    expect(audio).toMatchObject({ length: 11025, truncated: false, seekable: true });
    expect(largestDifference(audio.samples, expected)).toBe(0);
  });

  it('clips, and does not wrap, samples beyond full scale', async () => {
    const { samples } = await decode(encodeWav({ sampleRate: 8000, samples: Float32Array.of(2, -2, 1, 0.5) }));
    expect([...samples[0]]).toEqual([32767 / 32768, -1, 32767 / 32768, 0.5]);
  });
});

describeWithProgram('ffmpeg', 'WAV against ffmpeg', () => {
  it.each(PCM_ENCODINGS)('reads %s, in a WAV and bare', async (encoding) => {
    const channelCount = 1 + (PCM_ENCODINGS.indexOf(encoding) % 3);
    const [path, bare] = ['wav', 'raw'].map((extension) => join(folder, `${encoding}.${extension}`));
    const source = testSignal(0.5, 22050, channelCount);
    for (let i = 0; i < 8192; i++) source.samples[0][i] = i / 4096 - 1;
    ffmpeg(['-i', '-', '-c:a', `pcm_${encoding}`, path, '-f', encoding, bare], encodeWav(source, 'f32le'));
    const reference = decodeWithFfmpeg(path, channelCount);
    const raw = { sampleRate: 22050, channelCount, encoding };
    for (const audio of [await decode(path), await decode(trickle(readFileSync(bare), 99), { raw })]) {
      expect(audio.length).toBe(11025);
      expect(largestDifference(audio.samples, reference)).toBe(0);
    }
    expect(largestDifference((await decode(path, { start: 0.2 })).samples, from(reference, 4410))).toBe(0);
  });

  it('reads RF64, from a file and from a pipe', async () => {
    const path = join(folder, 'rf64.wav');
    const piped = ffmpeg(['-i', '-', '-rf64', 'always', path, '-rf64', 'always', '-f', 'wav', '-'], plain);
    for (const input of [path, trickle(piped)]) {
      const audio = await decode(input);
      expect(audio).toMatchObject({ length: 11025, truncated: false });
      expect(largestDifference(audio.samples, expected)).toBe(0);
    }
  });

  it.each([
    ['s16le', 2 ** -16],
    ['s24le', 2 ** -24],
    ['f32le', 0],
  ])('writes %s that ffmpeg reads', (encoding, tolerance) => {
    const path = join(folder, `written-${encoding}.wav`);
    const source = testSignal(0.5, 22050, 3);
    writeFileSync(path, encodeWav(source, encoding));
    const read = decodeWithFfmpeg(path, 3);
    expect(read[0].length).toBe(11025);
    expect(largestDifference(read, source.samples)).toBeLessThanOrEqual(tolerance);
  });
});

describeWithProgram('sox', 'WAV from sox', () => {
  it.each(['-b 24', '-b 32', '-e float -b 64', '-B', '-B -b 24'])('reads %s through a pipe', async (encoding) => {
    const args = `-V1 -t raw -r 22050 -c 2 -e signed -b 16 - -t wav ${encoding} -`.split(' ');
    const audio = await decode(trickle(execFileSync('sox', args, { input: plain.subarray(44) })));
    expect(audio).toMatchObject({ length: 11025, truncated: false });
    expect(largestDifference(audio.samples, expected)).toBe(0);
  });
});
