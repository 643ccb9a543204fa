import type { EnrolmentSettings } from '../detectors/cnmf/enrolment.ts';
import { CNMF_DEFAULTS } from '../dsp/cnmf/bases.ts';
import { InputError, UsageError } from '../errors.ts';

const MAX_SPEAKERS = 1000;

const RANGES = {
  count: { low: 1, high: 100, whole: true },
  span: { low: 1, high: 50, whole: true },
  sparsity: { low: 0, high: 100, whole: false },
  iterations: { low: 1, high: 10_000, whole: true },
} as const;

/** The paper's settings where none are asked for. Bases that are extended keep theirs. */
export function chooseSettings(
  asked: Partial<EnrolmentSettings>,
  stored?: { name: string; settings: EnrolmentSettings },
): EnrolmentSettings {
  const choose = (key: keyof EnrolmentSettings) => {
    const value = asked[key] ?? (stored?.settings ?? CNMF_DEFAULTS)[key];
    const { low, high, whole } = RANGES[key];
    if (!(value >= low && value <= high) || (whole && !Number.isInteger(value))) {
      throw new UsageError(`${key} must be a ${whole ? 'whole ' : ''}number from ${low} to ${high}`);
    }
    if (stored && value !== stored.settings[key]) {
      throw new InputError(stored.name, `these bases were learned with ${key} ${stored.settings[key]}, not ${value}`);
    }
    return value;
  };
  return {
    count: choose('count'),
    span: choose('span'),
    sparsity: choose('sparsity'),
    iterations: choose('iterations'),
  };
}

export function checkSpeakerCount(names: Iterable<string>): void {
  const { size } = new Set(names);
  if (size > MAX_SPEAKERS)
    throw new UsageError(`${size} speakers are more than the ${MAX_SPEAKERS} that bases can hold`);
}
