// What the commands that read a folder of speakers share.

import { findSpeakers, type SpeakerFolder } from '../batch/find/speakers.ts';
import { InputError } from '../errors.ts';
import { formatCount } from '../labels/numbers.ts';
import type { FailedRecording } from '../timeline/types.ts';
import { reportFailure, warn } from './failure.ts';

export function readSpeakers(folder: string): SpeakerFolder[] {
  const { speakers, strays } = findSpeakers(folder);
  if (strays.length > 0) {
    warn(
      `${folder}: passing over ${formatCount(strays.length, 'recording')} in no speaker's sub-folder, such as ${strays[0]}`,
    );
  }
  return speakers;
}

export const reportFailedRecording = ({ file, error }: FailedRecording): void =>
  reportFailure(new InputError(file, error));
