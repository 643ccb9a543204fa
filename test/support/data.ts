import { join } from 'node:path';
import { describe } from 'vitest';

const folder = process.env.OVERTALK_DATA;

export const dataPath = (...parts) => join(folder ?? '', ...parts);

/** A suite on real recordings, which the repository does not hold. */
export function describeWithData(name, suite) {
  if (folder) return describe(name, suite);
  console.warn(`Skipping "${name}": OVERTALK_DATA is not set.`);
  return describe.skip(name, suite);
}
