import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { encodeWav } from '../../src/audio/wav-writer.ts';
import { Random } from '../../src/random.ts';
import { describeWithProgram, scratchFolder } from '../support/command.ts';
import { decode, decodeWithFfmpeg, ffmpeg, from, largestDifference, testSignal } from './support.ts';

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
    ffmpeg(['-i', '-', ...outputs], encodeWav(demandingSignal()));
  });

  it.each(STREAMS)("agrees with ffmpeg's at %i Hz with %s", async (sampleRate) => {
    const audio = await decode(pathOf(sampleRate));
    const reference = decodeWithFfmpeg(pathOf(sampleRate), audio.channelCount);
    expect(audio).toMatchObject({ sampleRate, length: reference[0].length });
    // At 24 kHz ffmpeg ends a band at line 330, where LAME and mpg123 end it at 332.
    expect(largestDifference(audio.samples, reference)).toBeLessThan(sampleRate === 24000 ? 2e-3 : 1e-5);
  });

  it.each(['-ar 44100', '-ar 16000 -b:a 16k'])(
    'gives the very same samples from any start, with %s',
    async (options) => {
      ffmpeg(['-i', '-', ...options.split(' '), pathOf('long')], encodeWav(testSignal(6, 16000, 2)));
      const whole = await decode(pathOf('long'));
      for (const start of [3.2, 3.5, 4, 4.3, 5, 5.9]) {
        const { samples } = await decode(pathOf('long'), { start });
        expect(largestDifference(samples, from(whole.samples, Math.round(start * whole.sampleRate)))).toBe(0);
      }
    },
  );
});
