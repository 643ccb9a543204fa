import { resample } from '../audio/resampler.ts';
import type { AudioInput } from '../audio/types.ts';
import { encodeWav } from '../audio/wav-writer.ts';
import { DEFAULT_CLIP_MEGABYTES } from '../defaults.ts';
import { InputError } from '../errors.ts';
import type { OverlapResult, Span } from '../timeline/types.ts';
import type { Moment } from './moments.ts';
import { readSound, type Sound } from './sound.ts';

const CLIP_RATE = 16000;
const PEAK = 0.9;

/** How a report gets its clips. */
export interface ClipOptions {
  /** Where to read a result's audio, or its tracks. By default, from the path in its `file`. */
  source?: (result: OverlapResult) => AudioInput | readonly AudioInput[];
  /** The most that the clips add to the report, in millions of bytes. */
  megabytes?: number;
}

export interface Clips {
  /** WAV files as data URLs. */
  readonly urls: ReadonlyMap<Moment, string>;
  /** Why a recording gave no clip. */
  readonly failures: ReadonlyMap<OverlapResult, string>;
  readonly megabytes: number;
}

/** The moments' audio, in their order, until the next one would pass the limit. */
export async function readClips(
  moments: readonly Moment[],
  { source = (result) => result.file, megabytes = DEFAULT_CLIP_MEGABYTES }: ClipOptions,
): Promise<Clips> {
  const urls = new Map<Moment, string>();
  const failures = new Map<OverlapResult, string>();
  let room = megabytes * 1e6;
  for (const moment of moments) {
    if (failures.has(moment.result)) continue;
    try {
      const url = await readClip({ files: [source(moment.result)].flat(), tracks: moment.result.tracks }, moment);
      room -= url.length;
      if (room < 0) break;
      urls.set(moment, url);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      failures.set(moment.result, error.reason);
    }
  }
  return { urls, failures, megabytes };
}

/** Every clip gets the same peak level. */
async function readClip(sound: Sound, span: Span): Promise<string> {
  const audio = await readSound(sound, span);
  if (audio.samples[0].length === 0) throw new InputError('clip', 'it is shorter than when it was analysed');
  const channels = audio.samples.map((samples) => resample(samples, audio.sampleRate, CLIP_RATE));
  const peak = Math.max(...channels.map((samples) => samples.reduce((top, value) => Math.max(top, Math.abs(value)))));
  const gain = peak > 0 ? PEAK / peak : 1;
  const samples = channels.map((channel) => channel.map((value) => gain * value));
  const wav = encodeWav({ sampleRate: CLIP_RATE, samples });
  return `data:audio/wav;base64,${btoa(Array.from(wav, (byte) => String.fromCharCode(byte)).join(''))}`;
}
