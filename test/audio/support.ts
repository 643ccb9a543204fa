import { spawnSync } from 'node:child_process';
import { openAudio } from '../../src/audio/open.ts';
import { Random } from '../../src/random.ts';

export function ffmpeg(args, input?) {
  const run = spawnSync('ffmpeg', ['-v', 'error', '-y', ...args], { input, maxBuffer: 2 ** 28 });
  if (run.status !== 0) throw new Error(`ffmpeg failed: ${run.stderr}`);
  return run.stdout;
}

/** A gliding buzz in bursts with a little noise, different in each channel, so that no shift of it matches it. */
export function testSignal(seconds, sampleRate, channelCount = 1) {
  const random = new Random(1);
  const channel = (index) =>
    Float32Array.from({ length: Math.round(seconds * sampleRate) }, (_, i) => {
      const time = i / sampleRate;
      const phase = 2 * Math.PI * ((130 + 37 * index) * time + 6 * Math.sin(1.7 * time));
      const buzz = Math.sin(phase) + 0.5 * Math.sin(3 * phase) + 0.25 * Math.sin(7 * phase);
      return 0.2 * (1.1 + Math.sin(9 * time + index)) * buzz + random.normal(0, 0.002);
    });
  return { sampleRate, samples: Array.from({ length: channelCount }, (_, index) => channel(index)) };
}

/** What ffmpeg decodes, an array per channel. */
export function decodeWithFfmpeg(path, channelCount) {
  const all = new Float32Array(new Uint8Array(ffmpeg(['-i', path, '-f', 'f32le', '-'])).buffer);
  return Array.from({ length: channelCount }, (_, channel) => all.filter((_, i) => i % channelCount === channel));
}

/** The stream's fields once it has been read, with all its samples. */
export async function decode(input, options?) {
  const audio = await openAudio(input, options);
  const blocks = [];
  for await (const block of audio.blocks()) blocks.push(block.map((samples) => Buffer.from(samples.slice().buffer)));
  const samples = Array.from(
    { length: audio.channelCount },
    (_, channel) => new Float32Array(new Uint8Array(Buffer.concat(blocks.map((block) => block[channel]))).buffer),
  );
  return { ...audio, samples, length: samples[0].length };
}

/** Bytes as a pipe gives them: in pieces of any size, through one buffer that is used again. */
export async function* trickle(bytes, largest = 3000) {
  const random = new Random(2);
  const buffer = new Uint8Array(largest);
  for (let at = 0; at < bytes.length; ) {
    const piece = bytes.subarray(at, at + 1 + random.below(largest));
    buffer.set(piece);
    at += piece.length;
    yield buffer.subarray(0, piece.length);
  }
}

/** Over all channels, and the frames that both have. */
export function largestDifference(a, b) {
  let largest = 0;
  for (const [channel, samples] of a.entries()) {
    const length = Math.min(samples.length, b[channel].length);
    for (let i = 0; i < length; i++) largest = Math.max(largest, Math.abs(samples[i] - b[channel][i]));
  }
  return largest;
}

/** How far the error lies below `reference`, in dB. */
export function signalToError(reference, other) {
  let signal = 0;
  let error = 0;
  for (let i = 0; i < Math.min(reference.length, other.length); i++) {
    signal += reference[i] ** 2;
    error += (reference[i] - other[i]) ** 2;
  }
  return 10 * Math.log10(signal / error);
}

export const from = (channels, frame, end?) => channels.map((samples) => samples.subarray(frame, end));

export function id3Tag(size) {
  const sizeBytes = [21, 14, 7, 0].map((shift) => (size >> shift) & 127);
  return Buffer.concat([Buffer.from('ID3'), Buffer.from([4, 0, 0, ...sizeBytes]), Buffer.alloc(size, 0xff)]);
}

export const words = (text) => text.split(' ').filter(Boolean);
