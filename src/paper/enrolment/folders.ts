import { mapOnCores } from '../../batch/cores.ts';
import type { SpeakerFolder } from '../../batch/find/speakers.ts';
import { createProgress, watchProgress } from '../../batch/progress.ts';
import type { FailedRecording } from '../../timeline/types.ts';
import { completeEnrolment } from '../cnmf/calibrate.ts';
import type { Enrolment } from '../cnmf/enrolment.ts';
import { newVoice } from '../cnmf/learner.ts';
import { checkSpeakerCount } from './settings.ts';
import { learnVoice } from './task.ts';

/** About the share of the work that comes before calibration. */
const LEARNING_SHARE = 0.85;

export interface FolderOptions {
  jobs?: number;
  /** Of each speaker's speech. */
  maxSeconds?: number;
  onProgress?(fraction: number): void;
  /** The other recordings are learned all the same. */
  onFailure(failure: FailedRecording): void;
}

/** Extends an enrolment, a speaker per core. Where there is nothing new, it returns the same object. */
export async function enrollFolders(
  start: Enrolment,
  speakers: readonly SpeakerFolder[],
  { jobs, maxSeconds, onProgress, onFailure }: FolderOptions,
): Promise<Enrolment> {
  const { settings } = start;
  const voices = new Map(start.voices.map((voice) => [voice.name, voice]));
  checkSpeakerCount([...voices.keys(), ...speakers.map(({ name }) => name)]);
  const progress = createProgress();
  const share = LEARNING_SHARE / speakers.reduce((count, { recordings }) => count + recordings.length, 0);
  const tasks = speakers.map(({ name, recordings }) => {
    return { voice: voices.get(name) ?? newVoice(name, settings), recordings, settings, maxSeconds, progress, share };
  });

  const stopWatching = watchProgress(progress, (fraction) => onProgress?.(fraction));
  let changed = false;
  try {
    for await (const { voice, failures } of mapOnCores(tasks, { name: 'learnVoice', work: learnVoice }, { jobs })) {
      failures.forEach(onFailure);
      if (voice.frames === (voices.get(voice.name)?.frames ?? 0)) continue;
      voices.set(voice.name, voice);
      changed = true;
    }
  } finally {
    stopWatching();
  }
  if (!changed) return start;
  return completeEnrolment(settings, [...voices.values()], (done) =>
    onProgress?.(LEARNING_SHARE + (1 - LEARNING_SHARE) * done),
  );
}
