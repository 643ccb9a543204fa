import { readStoredFile } from '#platform';
import { InputError, UsageError } from '../../errors.ts';
import type { StoredInput } from '../../stored-file.ts';
import { CNMF_DEFAULTS } from '../cnmf/bases.ts';
import { decodeBases } from '../cnmf/bases-file.ts';
import type { Enrolment, EnrolmentSettings } from '../cnmf/enrolment.ts';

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
