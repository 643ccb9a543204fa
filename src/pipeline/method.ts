import { readStoredFile } from '#platform';
import { isCnmfMethod } from '../detectors/cnmf/enrolment.ts';
import type { Detector } from '../detectors/detector.ts';
import { DEFAULT_METHOD, METHODS, type MethodName } from '../detectors/methods.ts';
import { UsageError } from '../errors.ts';
import type { StoredInput } from '../stored-file.ts';

/** The rate that the detectors work at, in Hz. A decoder that can deliver it saves the resampling. */
export const PREFERRED_RATE = 16_000;

export interface MethodOptions {
  /** `neural` unless told otherwise. */
  method?: MethodName;
  /** For `neural`: a bundled model's name, or weights from the trainer as a path or as bytes. */
  model?: StoredInput;
  /** For the CNMF methods: the enrolled speakers, as a path or as bytes. */
  bases?: StoredInput;
}

export type DetectorTraits = Omit<Detector, 'push' | 'flush'>;

/** A method whose files have been read and checked. */
export interface LoadedMethod {
  readonly name: MethodName;
  /** What all its detectors have in common. */
  readonly traits: DetectorTraits;
  createDetector(): Detector;
}

export async function loadMethod({ method = DEFAULT_METHOD, model, bases }: MethodOptions): Promise<LoadedMethod> {
  if (!Object.hasOwn(METHODS, method)) {
    throw new UsageError(`unknown method "${method}"; choose from ${Object.keys(METHODS).join(', ')}`);
  }
  if (model !== undefined && method !== 'neural') throw new UsageError(`${method} takes no model`);
  if (bases !== undefined && !isCnmfMethod(method)) {
    throw new UsageError(`${method} takes no bases; they are for cnmf-ratio and cnmf-variance`);
  }
  const isModelName = typeof model === 'string' && /^[\w-]+$/.test(model);
  const prepare = await METHODS[method]();
  const createDetector = await prepare({
    model: model === undefined || isModelName ? model : await readStoredFile(model),
    bases: bases === undefined ? undefined : await readStoredFile(bases),
  });
  // The detector that tells the traits is not wasted: it serves the first recording.
  const spare = [createDetector()];
  return { name: method, traits: traitsOf(spare[0]), createDetector: () => spare.pop() ?? createDetector() };
}

export const traitsOf = ({ push, flush, ...traits }: Detector): DetectorTraits => traits;
