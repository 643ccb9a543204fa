import { readStoredFile } from '#platform';
import { decodeBases } from '../detectors/cnmf/bases-file.ts';
import type { Enrolment, EnrolmentSettings } from '../detectors/cnmf/enrolment.ts';
import type { StoredInput } from '../stored-file.ts';
import { chooseSettings } from './settings.ts';

/** What an enrolment starts from: stored bases, or nobody. */
export async function startEnrolment(
  bases: StoredInput | undefined,
  asked: Partial<EnrolmentSettings>,
): Promise<Enrolment> {
  if (bases === undefined) return { settings: chooseSettings(asked), voices: [], calibrations: {} };
  const file = await readStoredFile(bases);
  const stored = await decodeBases(file);
  return { ...stored, settings: chooseSettings(asked, { name: file.name, settings: stored.settings }) };
}
