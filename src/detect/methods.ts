import { readStoredFile } from '#platform';
import { UsageError } from '../errors.ts';
import { isCnmfMethod } from '../paper/cnmf/enrolment.ts';
import type { Feature } from '../paper/windowed/detector.ts';
import type { SpeakerFinder } from '../speakers/finder.ts';
import type { VoiceSamples } from '../speakers/voices.ts';
import type { StoredInput } from '../stored-file.ts';
import type { Method } from '../timeline/detector.ts';
import { type LoadedMethod, traitsOf } from '../timeline/detector.ts';

const windowed = async (feature: Feature) => (await import('../paper/windowed/detector.ts')).windowedMethod(feature);

/** Every method by name, each loaded on first use. */
export const METHODS = {
  neural: async () => (await import('../network/method.ts')).neural,
  pyknogram: async () => windowed((await import('../paper/pyknogram/features.ts')).logPyknogram),
  'pyknogram-linear': async () => windowed((await import('../paper/pyknogram/features.ts')).linearPyknogram),
  'cnmf-ratio': async () => (await import('../paper/cnmf/method.ts')).cnmfMethod('cnmf-ratio'),
  'cnmf-variance': async () => (await import('../paper/cnmf/method.ts')).cnmfMethod('cnmf-variance'),
  kurtosis: async () => windowed((await import('../paper/baselines/kurtosis.ts')).kurtosis),
  flatness: async () => windowed((await import('../paper/baselines/flatness.ts')).flatness),
  sapvr: async () => windowed((await import('../paper/baselines/sapvr.ts')).sapvr),
} satisfies Record<string, () => Promise<Method>>;

/** A detector's name. */
export type MethodName = keyof typeof METHODS;

export const DEFAULT_METHOD: MethodName = 'neural';

export interface MethodOptions {
  /** `neural` unless told otherwise. */
  method?: MethodName;
  /** For `neural`: a bundled model's name, or weights from the trainer as a path or as bytes. */
  model?: StoredInput;
  /** For the CNMF methods: the enrolled speakers, as a path or as bytes. */
  bases?: StoredInput;
  /** Finds who speaks when: how many people there are, as a count, a range such as `'2-4'`, or `'auto'`. */
  speakers?: number | string;
  /** Names people from samples of their voices: recordings by name or, in Node, a folder with a file or a sub-folder per person. */
  voices?: VoiceSamples;
}

export interface DetectionMethod extends LoadedMethod {
  /** With `speakers` or `voices`. */
  readonly speakers?: SpeakerFinder;
}

export async function loadMethod(options: MethodOptions): Promise<DetectionMethod> {
  const { method = DEFAULT_METHOD, model, bases, speakers, voices } = options;
  const findsSpeakers = speakers !== undefined || voices !== undefined;
  if (!Object.hasOwn(METHODS, method)) {
    throw new UsageError(`unknown method "${method}"; choose from ${Object.keys(METHODS).join(', ')}`);
  }
  if (model !== undefined && method !== 'neural') throw new UsageError(`${method} takes no model`);
  if (bases !== undefined && !isCnmfMethod(method)) {
    throw new UsageError(`${method} takes no bases; they are for cnmf-ratio and cnmf-variance`);
  }
  if (findsSpeakers && method !== 'neural')
    throw new UsageError(`${method} cannot find speakers; use the default method`);
  const prepare = await METHODS[method]();
  const createDetector = await prepare({
    model,
    bases: bases === undefined ? undefined : await readStoredFile(bases),
  });
  // The detector that tells the traits is not wasted: it serves the first recording.
  const spare = [createDetector()];
  const create = () => spare.pop() ?? createDetector();
  return {
    name: method,
    traits: traitsOf(spare[0]),
    createDetector: create,
    createMixDetector: create,
    speakers: findsSpeakers
      ? await (await import('../speakers/finder.ts')).SpeakerFinder.load(model, speakers, voices)
      : undefined,
  };
}
