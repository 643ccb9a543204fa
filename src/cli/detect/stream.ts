// One recording on this thread: standard input, a file a person, or anything that is followed live.
import { openAudio } from '../../audio/open.ts';
import type { AudioStream } from '../../audio/types.ts';
import { openTracks } from '../../channels/tracks.ts';
import { PREFERRED_RATE } from '../../defaults.ts';
import { type DetectOptions, detectOverlap } from '../../detect/analyze.ts';
import { createOverlapDetector } from '../../detect/live.ts';
import { failureOf, InputError, UsageError } from '../../errors.ts';
import { FORMATS } from '../../labels/registry.ts';
import { liveLine, liveSummary } from '../../labels/text.ts';
import type { OverlapResult, OverlapSegment, Turn } from '../../timeline/types.ts';
import { settingsOf } from '../detection.ts';
import { reportFailure, warn } from '../failure.ts';
import { ProgressBar } from '../progress.ts';
import { type DetectRequest, STANDARD_INPUT } from './flags.ts';
import type { Output } from './output.ts';
import type { Recording } from './recordings.ts';

export async function detectStream(
  recording: Recording,
  request: DetectRequest,
  output: Output,
  diarization: readonly Turn[] | undefined,
): Promise<void> {
  const bar = new ProgressBar('Listening');
  const options: DetectOptions = {
    ...settingsOf(request),
    ...(recording.tracks && {
      channels: 'separate',
      channelNames: request.channelNames ?? recording.tracks.map(({ speaker }) => speaker),
    }),
    diarization,
    onProgress: ({ seconds, duration }) => duration && bar.update(seconds / duration),
  };
  output.open();
  try {
    const audio = await open(recording, request);
    if (request.live) await follow(audio, recording, options, request, output);
    else await output.write(recording, await detectOverlap(audio, options));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    reportFailure(error);
    await output.write(recording, failureOf(recording.path, error));
  } finally {
    bar.clear();
    if (recording.path === STANDARD_INPUT) process.stdin.destroy();
  }
  await output.finish();
}

function open({ path, tracks }: Recording, { raw }: DetectRequest): Promise<AudioStream> {
  const options = { name: path, raw, preferredRate: PREFERRED_RATE };
  if (tracks)
    return openTracks(
      tracks.map((track) => track.path),
      options,
    );
  if (path !== STANDARD_INPUT) return openAudio(path, options);
  if (process.stdin.isTTY) throw new UsageError('standard input is a terminal; pipe audio into it');
  return openAudio(process.stdin, options);
}

async function follow(
  audio: AudioStream,
  { path: file, id }: Recording,
  options: DetectOptions,
  { format }: DetectRequest,
  output: Output,
): Promise<void> {
  const { sampleRate, channelCount } = audio;
  const { delay } = await createOverlapDetector({ ...options, sampleRate, channelCount });
  warn(`listening; each overlap is printed within ${delay.toFixed(2)} s of its end`);
  const lineOf = (segment: OverlapSegment): string => {
    if (format === 'text') return liveLine(segment);
    if (format === 'json') return `${JSON.stringify({ file, ...segment })}\n`;
    // The other live formats read nothing but the name and the segments.
    return FORMATS[format].write({ file, segments: [segment] as readonly OverlapSegment[] } as OverlapResult, { id });
  };
  const result = await detectOverlap(audio, {
    ...options,
    onSegment: (segment) => void output.append(lineOf(segment)),
  });
  if (format === 'text') await output.append(liveSummary(result));
}
