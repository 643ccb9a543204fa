// The lists of bundled libraries are written by hand, and checked against what the build found.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';

const read = (path) => readFileSync(resolve(import.meta.dirname, '../..', path), 'utf8');

const bundledIn = (...folders) =>
  folders.flatMap((folder) => read(`${folder}/THIRD-PARTY-NOTICES.txt`).match(/(?<=^(Name:|##) )[@a-z]\S+/gm));

test('the page lists every package in it, and holds each text that the list points to', () => {
  const list = read('dist/page/licences.txt');
  const bundled = bundledIn('dist/page', 'dist/page/assets');
  expect(bundled).toEqual(expect.arrayContaining(['preact', 'mpg123-decoder']));
  expect(bundled.filter((name) => !list.split(/\s+/).includes(name))).toEqual([]);
  const texts = list.match(/licences\/[\w.-]+\.txt/g);
  expect(texts).toHaveLength(7);
  for (const path of texts) expect(read(`dist/page/${path}`), path).toMatch(/warrant/i);
});

test('the manual lists every package in the library and the command', () => {
  const manual = read('docs/licences.md');
  expect(bundledIn('dist', 'dist/browser').filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
});
