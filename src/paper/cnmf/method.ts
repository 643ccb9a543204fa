import { InputError, UsageError } from '../../errors.ts';
import type { Method } from '../../timeline/detector.ts';
import { createWindowedDetector } from '../windowed/detector.ts';
import { decodeBases } from './bases-file.ts';
import { type CnmfMethod, SPEAKERS_NEEDED } from './enrolment.ts';
import { cnmfFeature, SpeakerEnergies } from './features.ts';

export function cnmfMethod(method: CnmfMethod): Method {
  return async ({ bases }) => {
    if (!bases)
      throw new UsageError(
        `${method} needs the speakers' bases: run \`overtalk enroll\`, and give its file as --bases`,
      );
    const enrolment = await decodeBases(bases);
    const calibration = enrolment.calibrations[method];
    if (!calibration) {
      const needed = `${method} needs at least ${SPEAKERS_NEEDED[method]} enrolled speakers`;
      throw new InputError(bases.name, `${needed}, and these bases have ${enrolment.voices.length}`);
    }
    const feature = cnmfFeature(method, new SpeakerEnergies(enrolment), calibration);
    return () => createWindowedDetector(feature);
  };
}
