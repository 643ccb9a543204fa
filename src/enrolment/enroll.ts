import type { StoredInput } from '../audio/platform/stored.ts';
import type { AudioInput } from '../audio/types.ts';
import type { EnrolmentSettings } from '../detectors/cnmf/enrolment.ts';
import { UsageError } from '../errors.ts';
import { checkSpeakerCount } from './settings.ts';

export interface EnrollOptions extends Partial<EnrolmentSettings> {
  /** Earlier bases to extend, as a path or as bytes. */
  bases?: StoredInput;
}

/** Learns each named speaker from recordings of that speaker alone. Returns the bytes of a bases file. */
export async function enrollSpeakers(
  speakers: Readonly<Record<string, readonly AudioInput[]>>,
  options: EnrollOptions = {},
): Promise<Uint8Array> {
  const [{ startEnrolment }, { learnRecording }, { newVoice }, { completeEnrolment }, { encodeBases }] =
    await Promise.all([
      import('./start.ts'),
      import('./learn.ts'),
      import('../detectors/cnmf/learner.ts'),
      import('../detectors/cnmf/calibrate.ts'),
      import('../detectors/cnmf/bases-file.ts'),
    ]);
  const { settings, voices: known } = await startEnrolment(options.bases, options);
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
