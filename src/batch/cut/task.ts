import { openAudio } from '../../audio/open.ts';
import { frameCountOf, readSpans } from '../../audio/span-reader.ts';
import type { AudioStream } from '../../audio/types.ts';
import type { WavEncoding } from '../../audio/wav-writer.ts';
import { openOwnChannel, openRecording, openTracks } from '../../channels/tracks.ts';
import { InputError } from '../../errors.ts';
import { explainSystemError } from '../../system-errors.ts';
import type { TrackUse } from '../../timeline/types.ts';
import type { Source } from '../find/recordings.ts';
import type { PlannedFile } from './destination.ts';
import { WavFile } from './wav-file.ts';

/** Long enough to prevent a click where two stretches meet, and too short to hear. */
const FADE_SECONDS = 0.005;

/** The WAV files to make from one recording. */
export interface CutTask {
  readonly source: Source;
  /** The audio track that was asked for. */
  readonly track?: number;
  /** The tracks that detection used, and how it aligned them. */
  readonly tracks?: readonly TrackUse[];
  /** In the recording's order, and all from the same channels. */
  readonly files: readonly PlannedFile[];
}

/** What went wrong, if anything: with the recording, or with an output. */
export type CutOutcome = { input: string; reason: string } | undefined;

export async function runCut(task: CutTask): Promise<CutOutcome> {
  try {
    if (task.files.length > 0) await writeFiles(task);
    return undefined;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { input: error.input, reason: error.reason };
  }
}

/** Shares a recording's files among up to `count` tasks, if each can go straight to its own part. */
export async function splitTask(task: CutTask, count: number): Promise<CutTask[]> {
  if (count < 2 || !isPlain(task)) return [task];
  const audio = await openAudio(task.source.path).catch(() => undefined);
  await audio?.close();
  if (!audio?.seekable) return [task];
  const boundary = (index: number) => Math.round((index * task.files.length) / count);
  return Array.from({ length: count }, (_, i) => ({ ...task, files: task.files.slice(boundary(i), boundary(i + 1)) }));
}

/** Whether all the channels of one audio track are written. */
const isPlain = ({ source, track, tracks, files }: CutTask): boolean =>
  !source.tracks && (!tracks || track !== undefined) && files[0].spans[0]?.channel === undefined;

/** One person's channel, or all the tracks as detection heard them, at the highest of their rates. */
async function openChannels({ source, track, tracks = [], files }: CutTask): Promise<AudioStream> {
  const channel = files[0].spans[0]?.channel;
  if (channel !== undefined) return openOwnChannel(source.tracks ?? source.path, channel, tracks, { track });
  const parts =
    source.tracks?.map((path) => ({ path, track })) ??
    tracks.filter(({ used }) => used).map(({ track }) => ({ path: source.path, track }));
  let [sampleRate, bitDepth] = [0, 16];
  for (const { path, track } of parts) {
    const part = await openAudio(path, { track });
    await part.close();
    sampleRate = Math.max(sampleRate, part.sampleRate);
    bitDepth = Math.max(bitDepth, part.bitDepth ?? 0);
  }
  const options = { sampleRate, tracks };
  const audio = await (source.tracks ? openTracks(source.tracks, options) : openRecording(source.path, options));
  return 'bitDepth' in audio ? audio : Object.assign(audio, { bitDepth });
}

async function writeFiles(task: CutTask): Promise<void> {
  const { source, track, files } = task;
  const spans = files.flatMap((file) => file.spans);
  const start = isPlain(task) ? spans[0]?.start : 0;
  const audio = await (isPlain(task) ? openAudio(source.path, { start, track }) : openChannels(task));
  const { sampleRate, channelCount, bitDepth = 16 } = audio;
  const encoding: WavEncoding = bitDepth <= 16 ? 's16le' : bitDepth <= 24 ? 's24le' : 'f32le';
  const parts = readSpans(audio, spans, start);
  let current = files[0];
  try {
    let part = await parts.next();
    let firstSpan = 0;
    for (current of files) {
      const endSpan = firstSpan + current.spans.length;
      const capacity = current.spans.reduce((sum, span) => sum + frameCountOf(span, sampleRate), 0);
      const wav = new WavFile(current.draft, { sampleRate, channelCount, encoding }, capacity);
      try {
        for (; !part.done && part.value.index < endSpan; part = await parts.next()) {
          const { index, offset, channels } = part.value;
          const fade = FADE_SECONDS * sampleRate;
          if (index > firstSpan) fadeNear(channels, -offset, fade);
          if (index < endSpan - 1) fadeNear(channels, frameCountOf(spans[index], sampleRate) - offset, fade);
          wav.write(channels);
        }
        wav.finish();
      } finally {
        wav.close();
      }
      firstSpan = endSpan;
    }
  } catch (error) {
    throw explainSystemError(current.name, error);
  } finally {
    await parts.return(undefined);
  }
}

/** Fades, in place, to silence at the seam that lies before frame `seam`. */
function fadeNear(channels: readonly Float32Array[], seam: number, length: number): void {
  for (const samples of channels) {
    const end = Math.min(samples.length, Math.floor(seam + length));
    for (let i = Math.max(0, Math.ceil(seam - length)); i < end; i++) samples[i] *= Math.abs(i + 0.5 - seam) / length;
  }
}
