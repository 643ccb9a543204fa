import type { AudioInput } from '../../audio/types.ts';
import { UsageError } from '../../errors.ts';
import type { StoredInput } from '../../stored-file.ts';
import { encodeBases } from '../cnmf/bases-file.ts';
import { completeEnrolment } from '../cnmf/calibrate.ts';
import type { EnrolmentSettings } from '../cnmf/enrolment.ts';
import { newVoice } from '../cnmf/learner.ts';
import { learnRecording } from './learn.ts';
import { checkSpeakerCount, startEnrolment } from './settings.ts';

/** Enrolment on one thread, from any kind of input. */
export async function enrollInOrder(
  speakers: Readonly<Record<string, readonly AudioInput[]>>,
  bases: StoredInput | undefined,
  asked: Partial<EnrolmentSettings>,
): Promise<Uint8Array> {
  const { settings, voices: known } = await startEnrolment(bases, asked);
  const voices = new Map(known.map((voice) => [voice.name, voice]));
  checkSpeakerCount([...voices.keys(), ...Object.keys(speakers)]);
  for (const [name, recordings] of Object.entries(speakers)) {
    if (recordings.length === 0) throw new UsageError(`there are no recordings of ${name}`);
    for (const recording of recordings) {
      voices.set(name, await learnRecording(voices.get(name) ?? newVoice(name, settings), recording, settings));
    }
  }
  return encodeBases(await completeEnrolment(settings, [...voices.values()]));
}
