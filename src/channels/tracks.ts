// Opens one track per person, from several files or from one, as the channels of one recording.
import { nameOf, openAudio } from '../audio/open.ts';
import type { AudioInput, AudioStream, OpenOptions } from '../audio/types.ts';
import { PREFERRED_RATE } from '../defaults.ts';
import { FloatQueue } from '../dsp/float-queue.ts';
import { InputError, UsageError } from '../errors.ts';
import type { TrackUse } from '../timeline/types.ts';
import { monoBlocks } from './mono.ts';

const BLOCK_SAMPLES = 4 * PREFERRED_RATE;

/** A recording as detection hears it. */
export interface Recording extends AudioStream {
  /** Where it was put together from several tracks: which were used, and how they were aligned. */
  readonly tracks?: readonly TrackUse[];
}

/** What `openTracks` takes. `start` and `end` are in the conversation's time. */
export interface TrackOptions extends Omit<OpenOptions, 'preferredRate'> {
  /** The rate to bring the tracks to. 16 kHz by default. */
  sampleRate?: number;
  /** A result's `tracks`, to hear what it heard with no new search. An empty list takes the tracks as they are. */
  tracks?: readonly TrackUse[];
}

/** Where a channel comes from. */
interface Source extends Partial<TrackUse> {
  readonly input: AudioInput;
}

const canReopen = (input: AudioInput) => !(input instanceof Response || Symbol.asyncIterator in Object(input));

/** Opens a recording for detection. Each person's audio track becomes a channel, unless `track` picks one. */
export async function openRecording(input: AudioInput, options: TrackOptions = {}): Promise<Recording> {
  const open = (more?: OpenOptions) =>
    openAudio(input, { ...options, preferredRate: options.sampleRate ?? PREFERRED_RATE, ...more });
  const first = await open();
  if (!first.audioTracks || options.track !== undefined || !canReopen(input)) return first;
  await first.close();
  const survey = async (stated: NonNullable<AudioStream['audioTracks']>) => {
    const whole = await open({ start: 0, end: undefined });
    await whole.close();
    const { surveyFile } = await import('./tracks/survey.ts');
    return surveyFile(stated, whole.duration ?? 0, (index, span) => open({ ...span, track: index + 1 }));
  };
  const tracks = options.tracks?.length ? options.tracks : await survey(first.audioTracks);
  const used = tracks.filter((use) => use.used).map((use) => ({ input, ...use }));
  // One track keeps its channels, which may be a call's.
  const audio =
    used.length === 1
      ? await open({ track: used[0].track })
      : await openSideBySide(used, { ...options, name: first.name });
  return Object.assign(audio, { tracks });
}

/**
 * Opens a recording per person as the channels of one, aligned by the bleed between them. They may differ in format,
 * rate and length. A copy or a mix of the others gives a silent channel. Pass the result to `detectOverlap` with
 * `channels: 'separate'`.
 */
export async function openTracks(inputs: readonly AudioInput[], options: TrackOptions = {}): Promise<Recording> {
  if (inputs.length === 0) throw new UsageError('there are no tracks');
  const { raw, signal, track, name = inputs.map(nameOf).join(' + ') } = options;
  const survey = async () => {
    const whole = await openSideBySide(
      inputs.map((input) => ({ input, track })),
      { raw, signal },
    );
    await whole.close();
    const { surveyFiles } = await import('./tracks/survey.ts');
    return surveyFiles(inputs.map(nameOf), whole.duration ?? 0, (index, span) =>
      openAudio(inputs[index], { raw, signal, track, preferredRate: PREFERRED_RATE, ...span }),
    );
  };
  const tracks = options.tracks ?? (inputs.length > 1 && inputs.every(canReopen) ? await survey() : []);
  const audio = await openSideBySide(
    inputs.map((input, index) => ({ input, ...tracks[index], track })),
    { ...options, name },
  );
  return tracks.length > 0 ? Object.assign(audio, { tracks }) : audio;
}

/**
 * Opens one person's channel, counted from 0, at its own rate and in the time of the result that gave `tracks`.
 * `recording` is what went to `openRecording` or to `openTracks`.
 */
export async function openOwnChannel(
  recording: AudioInput | readonly AudioInput[],
  channel: number,
  tracks: readonly TrackUse[] = [],
  options: OpenOptions = {},
): Promise<AudioStream> {
  const used = tracks.filter((use) => use.used);
  const missing = (name: string) => new InputError(name, `there is no channel ${channel + 1}`);
  if (Array.isArray(recording))
    return openAligned({ input: recording[channel], ...tracks[channel], track: options.track }, options);
  const input = recording as AudioInput;
  if (used.length > 1 && !used[channel]) throw missing(nameOf(input));
  if (used.length > 1) return openAligned({ input, ...used[channel] }, options);
  const audio = await openAudio(input, { ...options, track: used[0]?.track ?? options.track });
  if (!(channel >= 0 && channel < audio.channelCount)) {
    await audio.close();
    throw missing(audio.name);
  }
  async function* blocks() {
    for await (const channels of audio.blocks()) yield [channels[channel]];
  }
  return joined([audio], { channelCount: 1, bitDepth: audio.bitDepth, blocks });
}

/** A source as one channel in the conversation's time, at `preferredRate` or else at its own. */
async function openAligned(
  { input, track, used = true, offset = 0, drift = 0 }: Source,
  options: OpenOptions,
): Promise<AudioStream> {
  const { start = 0, end = Infinity } = options;
  const ownTime = (time: number) => (used ? Math.max(0, (time - offset) / (1 + drift)) : 0);
  const audio = await openAudio(input, { ...options, track, start: ownTime(start), end: ownTime(end) });
  const sampleRate = options.preferredRate ?? audio.sampleRate;
  const silence = Math.max(0, Math.min(offset, end) - start);
  async function* blocks() {
    for (let left = Math.round(silence * sampleRate); left > 0; left -= BLOCK_SAMPLES) {
      yield [new Float32Array(Math.min(left, BLOCK_SAMPLES))];
    }
    for await (const samples of monoBlocks(audio, sampleRate, drift)) yield [samples];
  }
  const duration = audio.duration && silence + audio.duration * (1 + drift);
  return joined([audio], { sampleRate, channelCount: 1, bitDepth: audio.bitDepth, duration, blocks });
}

async function openSideBySide(
  sources: readonly Source[],
  { name, sampleRate = PREFERRED_RATE, ...options }: TrackOptions,
) {
  const streams: AudioStream[] = [];
  try {
    for (const source of sources) streams.push(await openAligned(source, { ...options, preferredRate: sampleRate }));
  } catch (error) {
    await Promise.all(streams.map((stream) => stream.close()));
    throw error;
  }
  return joined(streams, { name, channelCount: streams.length, blocks: () => sideBySide(streams) });
}

/** A stream that is made from others. What `own` leaves out comes from them. */
function joined(
  streams: readonly AudioStream[],
  { name, ...own }: Partial<AudioStream> & Pick<AudioStream, 'channelCount' | 'blocks'>,
): AudioStream {
  return {
    name: name ?? streams[0].name,
    sampleRate: streams[0].sampleRate,
    duration: Math.max(...streams.map(({ duration }) => duration ?? 0)) || undefined,
    // Resamplers that start elsewhere give slightly different samples.
    seekable: false,
    get truncated() {
      return streams.some(({ truncated }) => truncated);
    },
    get warning() {
      return streams.find(({ warning }) => warning)?.warning;
    },
    close: async () => void (await Promise.all(streams.map((stream) => stream.close()))),
    ...own,
  };
}

/** Silence follows a track that ends early. */
async function* sideBySide(streams: readonly AudioStream[]): AsyncGenerator<Float32Array[]> {
  const tracks = streams.map((stream) => stream.blocks()[Symbol.asyncIterator]());
  const queues = tracks.map(() => new FloatQueue());
  try {
    for (;;) {
      for (const [index, queue] of queues.entries()) {
        while (queue.length < BLOCK_SAMPLES) {
          const { done, value } = await tracks[index].next();
          if (done) break;
          queue.push(value[0]);
        }
      }
      const length = Math.min(BLOCK_SAMPLES, Math.max(...queues.map((queue) => queue.length)));
      if (length === 0) return;
      for (const queue of queues) queue.push(new Float32Array(Math.max(0, length - queue.length)));
      yield queues.map((queue) => queue.take(length));
    }
  } finally {
    await Promise.all(tracks.map((track) => track.return?.()));
    await Promise.all(streams.map((stream) => stream.close()));
  }
}
