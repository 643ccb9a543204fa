import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';

const ROOT = resolve(import.meta.dirname, '../..');

const entries = ['src/index.ts', 'src/report/report.ts', 'src/batch/index.ts'].map((path) => resolve(ROOT, path));
const program = ts.createProgram(entries, {
  noLib: true,
  types: [],
  module: ts.ModuleKind.NodeNext,
  jsx: ts.JsxEmit.Preserve,
});
const checker = program.getTypeChecker();
const exported = entries.flatMap((path) =>
  checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(path))),
);

test('the API page lists every export, and nothing else', () => {
  const [, table] = readFileSync(resolve(ROOT, 'docs/api.md'), 'utf8').split('## All exports');
  const listed = Array.from(table.matchAll(/`(\w+)`/g), ([, name]) => name);
  expect(listed.sort()).toEqual(exported.map(({ name }) => name).sort());
});

test('every export has a doc comment', () => {
  const declared = exported.map((symbol) =>
    symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol,
  );
  // The checker would also take a comment that is inherited, so the declaration itself is read.
  const bare = declared.filter(
    ({ declarations }) => !declarations?.some((node) => ts.getJSDocCommentsAndTags(node).length > 0),
  );
  expect(bare.map(({ name }) => name)).toEqual([]);
});
