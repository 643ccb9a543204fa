import { nameOf, openAudio } from '../../audio/open.ts';
import type { AudioInput } from '../../audio/types.ts';
import { openTracks } from '../../channels/tracks.ts';
import { decibelsToGain } from '../../dsp/scales.ts';
import { InputError, UsageError } from '../../errors.ts';
import { byTime } from '../../timeline/spans.ts';
import type { Turn } from '../../timeline/types.ts';
import { ActivityMeter } from './activity.ts';

/** Just under full scale. */
const HIGHEST_PEAK = 0.99;
/** In dB either way. Further apart, 16 bits no longer hold the weaker talker. */
const MAX_SIR = 60;

/** A recording that can be read more than once. */
export type MixInput = Exclude<AudioInput, AsyncIterable<Uint8Array>>;

/** What `mixRecordings` takes. */
export interface MixOptions {
  /** How far the first talker's active speech lies above the second's, in dB. */
  sir: number;
  /** What `turns` calls the talkers. */
  names?: readonly [string, string];
}

/** Two recordings that start together, as one channel at the higher of their rates. */
export interface Mixture {
  readonly sampleRate: number;
  /** Samples, as many as in the longer recording. */
  readonly length: number;
  /** What each recording was multiplied by. The first keeps its level, unless the sum would clip. */
  readonly gains: readonly [number, number];
  readonly turns: readonly Turn[];
  blocks(): AsyncGenerator<Float32Array>;
}

/** Mixes two talkers at a signal-to-interference ratio. It reads them three times, and so never holds them whole. */
export async function mixRecordings(
  first: MixInput,
  second: MixInput,
  { sir, names = ['first', 'second'] }: MixOptions,
): Promise<Mixture> {
  if (!(Math.abs(sir) <= MAX_SIR)) throw new UsageError(`the SIR must be from -${MAX_SIR} to ${MAX_SIR} dB`);
  const inputs = [first, second];
  const sampleRate = Math.max(await sampleRateOf(first), await sampleRateOf(second));
  async function* pairs() {
    const tracks = await openTracks(inputs, { sampleRate, tracks: [] });
    yield* tracks.blocks();
  }
  async function* sums(firstGain: number, secondGain: number) {
    for await (const [a, b] of pairs()) {
      const sum = new Float32Array(a.length);
      for (let n = 0; n < sum.length; n++) sum[n] = firstGain * a[n] + secondGain * b[n];
      yield sum;
    }
  }

  const meters = inputs.map(() => new ActivityMeter(sampleRate));
  for await (const pair of pairs()) for (const [talker, samples] of pair.entries()) meters[talker].push(samples);
  const activities = meters.map(({ activity }, talker) => {
    if (activity.power === 0) throw new InputError(nameOf(inputs[talker]), 'there is no speech to measure the SIR on');
    return activity;
  });
  const ratio = Math.sqrt(activities[0].power / activities[1].power) * decibelsToGain(-sir);

  let [length, peak] = [0, HIGHEST_PEAK];
  for await (const sum of sums(1, ratio)) {
    length += sum.length;
    for (let n = 0; n < sum.length; n++) peak = Math.max(peak, Math.abs(sum[n]));
  }
  const gains = [HIGHEST_PEAK / peak, (ratio * HIGHEST_PEAK) / peak] as const;
  const turns = activities.flatMap(({ spans }, talker) => spans.map((span) => ({ ...span, speaker: names[talker] })));
  return { sampleRate, length, gains, turns: turns.sort(byTime), blocks: () => sums(...gains) };
}

async function sampleRateOf(input: MixInput): Promise<number> {
  const audio = await openAudio(input);
  await audio.close();
  return audio.sampleRate;
}
