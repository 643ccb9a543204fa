import { describe } from 'vitest';

/** A suite that needs something which may be absent. It is then skipped, with `lack` as the reason. */
export function describeIf(isPresent, lack, name, suite) {
  if (isPresent) return describe(name, suite);
  console.warn(`Skipping "${name}": ${lack}.`);
  return describe.skip(name, suite);
}
