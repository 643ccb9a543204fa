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

const files = readdirSync(SOURCE, { recursive: true })
  .filter((name) => /\.tsx?$/.test(name))
  .map((name) => join(SOURCE, name));

const imports = files.flatMap((from) =>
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

test('only the parts that are for Node alone import from it', () => {
  const forNode =
    /^(cli|batch|audio\/platform|paper\/(enrolment|experiment|mixing))\/|^(system-errors|kernels\/address-space)/;
  const importers = files.filter((path) => /from 'node:/.test(readFileSync(path, 'utf8'))).map(nameOf);
  expect(importers).toContain('cli/main.ts');
  expect(importers.filter((name) => !forNode.test(name))).toEqual([]);
});

test('no files import each other in a circle, even for types', () => {
  let left = imports;
  // An import of a file that imports nothing is in no circle.
  for (let count = Infinity; left.length < count; ) {
    count = left.length;
    const importers = new Set(left.map(({ from }) => from));
    left = left.filter(({ to }) => importers.has(to));
  }
  const imported = new Set(left.map(({ to }) => to));
  expect(
    left.filter(({ from }) => imported.has(from)).map(({ from, to }) => `${nameOf(from)} imports ${nameOf(to)}`),
  ).toEqual([]);
});
