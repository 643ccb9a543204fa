// Imports run one way between the folders of src/, as docs/architecture.md draws them.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';

const SOURCE = resolve(import.meta.dirname, '../src');

/** From the top down. A part may import only from itself and from the rows below its own. */
const LAYERS = [
  ['cli', 'index.ts', 'worker.ts'],
  ['paper/experiment'],
  ['report', 'paper/enrolment', 'paper/mixing'],
  ['batch'],
  ['detect', 'evaluation'],
  ['speakers'],
  ['channels', 'labels'],
  ['network', 'paper', 'batch/find'],
  ['audio'],
  ['timeline'],
  ['dsp'],
  ['kernels', 'system-errors.ts'],
  ['defaults.ts', 'errors.ts', 'groups.ts', 'random.ts', 'stored-file.ts'],
];

const nameOf = (path) => relative(SOURCE, path).replaceAll(sep, '/');
/** A sub-folder that has a row of its own is a part of its own. */
const partOf = (path) =>
  LAYERS.flat()
    .sort()
    .findLast((part) => `${nameOf(path)}/`.startsWith(`${part}/`));
const depthOf = (path) => LAYERS.findIndex((layer) => layer.includes(partOf(path)));

const imports = readdirSync(SOURCE, { recursive: true })
  .filter((name) => /\.tsx?$/.test(name))
  .map((name) => join(SOURCE, name))
  .flatMap((from) =>
    ts
      .preProcessFile(readFileSync(from, 'utf8'))
      .importedFiles.filter(({ fileName }) => fileName.startsWith('.') && !fileName.endsWith('package.json'))
      .map(({ fileName }) => ({ from, to: resolve(dirname(from), fileName) })),
  );

test('every part of the source has a layer', () => {
  const parts = readdirSync(SOURCE).filter((name) => !name.startsWith('.'));
  expect(parts.filter((part) => !LAYERS.flat().includes(part))).toEqual([]);
});

test('imports, of types too, run down the layers', () => {
  const crossing = imports.filter(({ from, to }) => partOf(from) !== partOf(to));
  const wrong = crossing.filter(({ from, to }) => depthOf(to) <= depthOf(from));
  expect(crossing.length).toBeGreaterThan(0);
  expect(wrong.map(({ from, to }) => `${relative(SOURCE, from)} imports ${relative(SOURCE, to)}`)).toEqual([]);
});
