import { describe, test } from 'vitest';

/** A suite that needs something which may be absent. It then says `lack`, and is skipped or, under CI, fails. */
export function describeIf(isPresent, lack, name, suite) {
  if (isPresent) return describe(name, suite);
  if (process.env.CI) return test(name, () => Promise.reject(new Error(lack)));
  console.warn(`Skipping "${name}": ${lack}.`);
  return describe.skip(name, suite);
}
