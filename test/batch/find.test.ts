import { symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findRecordings } from '../../src/batch/find/recordings.ts';
import { expandWildcards } from '../../src/batch/find/wildcards.ts';
import { outputNames } from '../../src/batch/output-names.ts';
import { scratchFolder, writeFiles } from '../support/command.ts';

const folder = scratchFolder();
const FILES =
  'season/e.1/Ann season/e.1/Bo season/e.2/Ann season/e.2/Cy season/trailer solo/Ann/mic solo/Bo/mic odd[1]/(a)';
writeFiles(folder, Object.fromEntries(FILES.split(' ').map((name) => [`${name}.wav`, ''])));
symlinkSync(join(folder, 'season/e.2'), join(folder, 'season/latest'));
const at = (names) => names.split(' ').map((name) => join(folder, name));
const short = (path) => relative(folder, path).replace('.wav', '');

test('a folder counts once through any link, and voice samples are passed over', () => {
  const found = findRecordings(at('season season/latest'), { voices: at('season/e.1')[0] });
  expect(found.map(({ path }) => short(path))).toEqual(['season/e.2/Ann', 'season/e.2/Cy', 'season/trailer']);
});

test.each([
  ['season', { 'e.1': 2, 'e.2': 2, trailer: undefined }],
  ['season/e.1 season/e.2/', { 'e.1': 2, 'e.2': 2 }],
  ['solo', { solo: 2 }],
  ['season/e.1/Ann.wav season/e.2/Cy.wav', { 'Ann+Cy': 2 }],
])('the tracks in %s make these conversations', (paths, expected) => {
  const found = findRecordings(at(paths), { tracks: true });
  expect(outputNames(found).map((name, index) => [name, found[index].tracks?.length])).toEqual(
    Object.entries(expected),
  );
});

test('wildcards are expanded, and brackets are not', async () => {
  const expanded = await expandWildcards(at('season/e.?/A*.wav odd[1]/(*.wav solo/* none*'));
  expect(expanded.map(short)).toEqual([
    'season/e.1/Ann',
    'season/e.2/Ann',
    'odd[1]/(a)',
    'solo/Ann',
    'solo/Bo',
    'none*',
  ]);
});

const namesOf = (paths) => outputNames(paths.map((relative) => ({ path: relative, relative })));

test('names lose their extension unless they would clash', () => {
  expect(namesOf(['a/x.wav', 'y.wav', 'y.mp3', 'y.mp3'])).toEqual(['a/x', 'y.wav', 'y.mp3', 'y.mp3-2']);
});

test('names differ even where letter case is ignored', () => {
  const path = fc.constantFrom('a.wav', 'A.wav', 'a.mp3', 'a.wav.wav', 'a.wav-2.wav', 'a');
  const differ = (paths) => new Set(namesOf(paths).map((name) => name.toLowerCase())).size === paths.length;
  fc.assert(fc.property(fc.array(path), differ), { seed: 1 });
});
