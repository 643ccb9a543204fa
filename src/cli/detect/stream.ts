// One recording on this thread: standard input, or anything that is followed live.
import type { AudioStream } from '../../audio/types.ts';
import type { RecordingOutcome } from '../../batch/detect-many.ts';
import { failureIn, prepareSource } from '../../batch/task.ts';
import { openRecording } from '../../channels/tracks.ts';
import { type DetectOptions, detectOverlap, type Progress } from '../../detect/analyze.ts';
import { createOverlapDetector } from '../../detect/live.ts';
import { InputError, UsageError } from '../../errors.ts';
import type { OverlapResult, OverlapSegment, Turn } from '../../timeline/types.ts';
import { reportOutcome, settingsOf } from '../detection.ts';
import { warn } from '../failure.ts';
import { ProgressBar } from '../progress.ts';
import { type DetectRequest, STANDARD_INPUT } from './flags.ts';
import type { Output, Recording } from './output.ts';

export async function detectStream(
  recording: Recording,
  request: DetectRequest,
  output: Output,
  diarization: readonly Turn[] | undefined,
): Promise<void> {
  const { path } = recording;
  if (path === STANDARD_INPUT && process.stdin.isTTY)
    throw new UsageError('standard input is a terminal; pipe audio into it');
  const bar = new ProgressBar('Listening');
  const onProgress = ({ seconds, duration }: Progress) => duration && bar.update(seconds / duration);
  let outcome: RecordingOutcome;
  try {
    const [input, options] = await prepareSource(recording, {
      ...settingsOf(request),
      name: path,
      diarization,
      onProgress,
    });
    const audio =
      typeof input === 'string' ? await openRecording(path === STANDARD_INPUT ? process.stdin : path, options) : input;
    outcome = await (request.live ? follow(audio, recording, options, output) : detectOverlap(audio, options));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    outcome = failureIn(recording, error);
  } finally {
    bar.clear();
    if (path === STANDARD_INPUT) process.stdin.destroy();
  }
  reportOutcome(outcome, request);
  await output.write(outcome, recording);
  await output.finish();
}

async function follow(
  audio: AudioStream,
  recording: Recording,
  options: DetectOptions,
  output: Output,
): Promise<OverlapResult> {
  const { sampleRate, channelCount } = audio;
  const { delay } = await createOverlapDetector({ ...options, sampleRate, channelCount });
  warn(`listening; each overlap is printed within ${delay.toFixed(2)} s of its end`);
  const onSegment = (segment: OverlapSegment) => void output.writeSegment(segment, recording);
  return detectOverlap(audio, { ...options, onSegment });
}
