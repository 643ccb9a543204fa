import fc from 'fast-check';
import { expect, test } from 'vitest';
import { outputNames } from '../../src/batch/output-names.ts';

const namesOf = (paths) => outputNames(paths.map((relative) => ({ path: relative, relative })));

test('names lose their extension unless they would clash', () => {
  expect(namesOf(['a/x.wav', 'y.wav', 'y.mp3', 'y.mp3'])).toEqual(['a/x', 'y.wav', 'y.mp3', 'y.mp3-2']);
});

test('names differ even where letter case is ignored', () => {
  const path = fc.constantFrom('a.wav', 'A.wav', 'a.mp3', 'a.wav.wav', 'a.wav-2.wav', 'a');
  const differ = (paths) => new Set(namesOf(paths).map((name) => name.toLowerCase())).size === paths.length;
  fc.assert(fc.property(fc.array(path), differ), { seed: 1 });
});
