// The trials of section 4.1: one talker, and that talker mixed with a second, all equally loud.
import { openAudio } from '../../audio/open.ts';
import type { SpeakerFolder } from '../../batch/find/speakers.ts';
import { monoBlocks } from '../../channels/mono.ts';
import { concatenate, rootMeanSquare } from '../../dsp/arrays.ts';
import { failureOf, InputError } from '../../errors.ts';
import type { Random } from '../../random.ts';
import { intersect, totalSeconds } from '../../timeline/spans.ts';
import type { FailedRecording, Span } from '../../timeline/types.ts';
import { ActivityMeter } from '../mixing/activity.ts';
import { mixRecordings } from '../mixing/mix.ts';

export const TRIAL_RATE = 16_000;
const TRIAL_RMS = 0.05;
/** Of a long recording, only this many seconds from a random place are read. */
const EXCERPT_SECONDS = 30;
/** A clip is drawn again, up to this often, until its talker speaks for half of it. */
const MAX_DRAWS = 50;

/** Utterances of one talker end to end, without the silence around each. */
export interface Talk {
  samples: Float32Array;
  speech: Span[];
  /** Recordings that were drawn and could not be read. */
  failures: FailedRecording[];
}

/** At least `seconds` of talk from random recordings. Short sentences, such as GRID's, are strung together. */
export async function drawTalk({ name, recordings }: SpeakerFolder, seconds: number, random: Random): Promise<Talk> {
  const needed = seconds * TRIAL_RATE;
  const failures: FailedRecording[] = [];
  let samples: Float32Array = new Float32Array(0);
  for (const path of random.shuffled(recordings)) {
    if (samples.length >= needed) break;
    try {
      samples = concatenate([samples, await readUtterance(path, random)]);
    } catch (error) {
      failures.push(failureOf(path, error));
    }
  }
  if (samples.length === 0) {
    const [{ file, error } = { file: recordings[0], error: 'there is no speech' }] = failures;
    throw new InputError(file, `${error}, and ${name} has no other speech for the trials`);
  }
  // A talker with little audio is heard again.
  samples = concatenate(Array(Math.ceil(needed / samples.length)).fill(samples));
  return { samples, speech: speechIn(samples), failures };
}

const speechIn = (samples: Float32Array): Span[] => new ActivityMeter(TRIAL_RATE).push(samples).activity.spans;

const cut = (samples: Float32Array, { start, end }: Span): Float32Array =>
  samples.subarray(Math.round(start * TRIAL_RATE), Math.round(end * TRIAL_RATE));

async function readUtterance(path: string, random: Random): Promise<Float32Array> {
  let audio = await openAudio(path, { preferredRate: TRIAL_RATE });
  if (audio.duration && audio.duration > EXCERPT_SECONDS) {
    const start = random.uniform(0, audio.duration - EXCERPT_SECONDS);
    await audio.close();
    audio = await openAudio(path, { preferredRate: TRIAL_RATE, start, end: start + EXCERPT_SECONDS });
  }
  const blocks: Float32Array[] = [];
  for await (const block of monoBlocks(audio, TRIAL_RATE)) blocks.push(block.slice());
  const samples = concatenate(blocks);
  const speech = speechIn(samples);
  return cut(samples, { start: speech[0]?.start ?? 0, end: speech.at(-1)?.end ?? 0 });
}

/** A random stretch, with its natural pauses. */
export function drawClip({ samples, speech }: Talk, seconds: number, random: Random): Float32Array {
  let best = { start: 0, spoken: 0 };
  for (let draw = 0; draw < MAX_DRAWS && best.spoken < seconds / 2; draw++) {
    const start = random.uniform(0, samples.length / TRIAL_RATE - seconds);
    const spoken = totalSeconds(intersect(speech, [{ start, end: start + seconds }]));
    if (spoken > best.spoken) best = { start, spoken };
  }
  return cut(samples, { start: best.start, end: best.start + seconds });
}

/** A plain sum is louder than its parts, and loudness alone would then tell every trial right. */
export function atTrialLoudness(samples: Float32Array): Float32Array {
  const gain = TRIAL_RMS / rootMeanSquare(samples);
  return samples.map((sample) => sample * gain);
}

export async function mixClips(first: Float32Array, second: Float32Array, sir: number): Promise<Float32Array> {
  const [a, b] = [first, second].map((samples) => ({ samples, sampleRate: TRIAL_RATE }));
  const blocks: Float32Array[] = [];
  for await (const block of (await mixRecordings(a, b, { sir })).blocks()) blocks.push(block);
  return atTrialLoudness(concatenate(blocks));
}
