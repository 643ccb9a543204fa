import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { progressReporter, type SharedProgress } from '../../batch/progress.ts';
import { failureOf } from '../../errors.ts';
import { explainSystemError } from '../../system-errors.ts';
import type { FailedRecording } from '../../timeline/types.ts';
import type { EnrolmentSettings, Voice } from '../cnmf/enrolment.ts';
import { STEP } from '../windowed/frames.ts';
import { learnRecording } from './learn.ts';

/** The last recording may run this far past `maxSeconds`, so that it is not cut down to its opening silence. */
const OVERRUN_SECONDS = 5;

export interface VoiceTask {
  readonly voice: Voice;
  readonly recordings: readonly string[];
  readonly settings: EnrolmentSettings;
  /** Learning stops once the voice holds about this many seconds of speech. */
  readonly maxSeconds?: number;
  readonly progress: SharedProgress;
  /** Each recording's part of the run's work. */
  readonly share: number;
}

export interface VoiceOutcome {
  readonly voice: Voice;
  readonly failures: readonly FailedRecording[];
}

/** Learns one speaker's recordings in order, but for those that the voice already holds. */
export async function learnVoice({
  voice,
  recordings,
  settings,
  maxSeconds,
  progress,
  share,
}: VoiceTask): Promise<VoiceOutcome> {
  const failures: FailedRecording[] = [];
  for (const path of recordings) {
    const onProgress = progressReporter(progress, share);
    const missing = (maxSeconds ?? Infinity) - voice.frames * STEP;
    const end = maxSeconds === undefined ? undefined : missing + OVERRUN_SECONDS;
    try {
      if (missing <= 0) continue;
      const fingerprint = await fingerprintOf(path);
      if (voice.files.includes(fingerprint)) continue;
      voice = {
        ...(await learnRecording(voice, path, settings, { end, onProgress })),
        files: [...voice.files, fingerprint],
      };
    } catch (error) {
      failures.push(failureOf(path, explainSystemError(path, error)));
    } finally {
      onProgress(1);
    }
  }
  return { voice, failures };
}

async function fingerprintOf(path: string): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(path), hash);
  return hash.digest('base64url').slice(0, 16);
}
