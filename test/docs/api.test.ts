import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';

const ROOT = resolve(import.meta.dirname, '../..');

test('the API page lists every export, and nothing else', () => {
  const entries = ['src/index.ts', 'src/report/report.ts'].map((path) => resolve(ROOT, path));
  const program = ts.createProgram(entries, { noResolve: true, noLib: true, types: [] });
  const checker = program.getTypeChecker();
  const exported = entries
    .flatMap((path) => checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(path))))
    .map(({ name }) => name);

  const [, table] = readFileSync(resolve(ROOT, 'docs/api.md'), 'utf8').split('## All exports');
  const listed = Array.from(table.matchAll(/`(\w+)`/g), ([, name]) => name);
  expect(listed.sort()).toEqual(exported.sort());
});
