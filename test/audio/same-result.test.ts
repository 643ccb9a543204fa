import { join, resolve } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { detectOverlap } from '../../src/detect/analyze.ts';
import { intersect, totalSeconds, union } from '../../src/timeline/spans.ts';
import type { OverlapResult } from '../../src/timeline/types.ts';
import { describeWithProgram, scratchFolder } from '../support/command.ts';
import { ffmpeg } from './support.ts';

const folder = scratchFolder();
const SAMPLE = resolve(import.meta.dirname, '../../sample/conversation.opus');

/** ffmpeg's options for each copy, and the least share of the overlap that it has in common with the original. */
const COPIES = {
  '44100.flac': ['-ar 44100 -ac 2', 0.95],
  '96000.wav': ['-ar 96000 -c:a pcm_s24le', 0.95],
  'quiet.wav': ['-af volume=-30dB -c:a pcm_f32le', 0.95],
  'offset.wav': ['-af volume=0.5,dcshift=0.2 -ar 22050', 0.95],
  '48000.mp3': ['-ar 48000 -b:a 128k -compression_level 9', 0.9],
  '8000.wav': ['-ar 8000 -c:a pcm_mulaw', 0.7],
};

describeWithProgram('ffmpeg', 'one recording in other forms', () => {
  let original: OverlapResult;
  beforeAll(async () => {
    const source = join(folder, 'source.wav');
    ffmpeg(['-i', SAMPLE, '-ar', '16000', source]);
    const outputs = Object.entries(COPIES).flatMap(([name, [options]]) => [...options.split(' '), join(folder, name)]);
    ffmpeg(['-i', source, ...outputs]);
    original = await detectOverlap(source);
  });

  it.each(Object.keys(COPIES))('gives the same segments as %s', async (name) => {
    const { duration, segments } = await detectOverlap(join(folder, name));
    const shared = totalSeconds(intersect(segments, original.segments));
    expect(duration).toBeCloseTo(original.duration, 2);
    expect(shared / totalSeconds(union([...segments, ...original.segments]))).toBeGreaterThan(COPIES[name][1]);
  });
});
