// Runs the manual's sh, ts and js blocks, each page in order in a folder of its own. A block that needs what a test
// cannot have, such as a microphone, is marked `no-run` after its language. A text block right after one is what it
// prints, where a line of "…" stands for any lines.
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import ts from 'typescript';
import { beforeAll, describe, expect, test } from 'vitest';
import { CLI, describeWithProgram, scratchFolder } from '../support/command.ts';
import { makePlayground } from './playground.ts';

const ROOT = resolve(import.meta.dirname, '../..');
const PAGES = [...readdirSync(ROOT), ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`)].filter((path) =>
  path.endsWith('.md'),
);
const LANGUAGES = { sh: 'sh', bash: 'sh', shell: 'sh', ts: 'ts', typescript: 'ts', js: 'js', javascript: 'js' };

const textOf = (page) => readFileSync(join(ROOT, page), 'utf8');

function blocksOf(page) {
  const text = textOf(page);
  return [...text.matchAll(/^( *)```(\w*)(.*)\n([\s\S]*?)^ *```$(?:\n\n```text\n([\s\S]*?)^```$)?/gm)]
    .filter(([, , language, flags]) => language in LANGUAGES && !/no-run|browser/.test(flags))
    .map(({ 1: indent, 2: language, 4: code, 5: shown, index }) => ({
      shown,
      place: `${page}:${text.slice(0, index).split('\n').length}`,
      language: LANGUAGES[language],
      code: code.replace(new RegExp(`^${indent}`, 'gm'), ''),
    }));
}

const folder = scratchFolder();

beforeAll(() => {
  for (const name of ['bin', 'node_modules']) mkdirSync(join(folder, name));
  symlinkSync(CLI, join(folder, 'bin/overtalk'));
  symlinkSync(ROOT, join(folder, 'node_modules/overtalk'));
  writeFileSync(join(folder, 'package.json'), '{"type": "module"}');
});

function run({ language, code }, cwd) {
  const env = { ...process.env, PATH: join(folder, 'bin') + delimiter + process.env.PATH };
  const options = { cwd, env, encoding: 'utf8', timeout: 100_000, maxBuffer: 2 ** 28 };
  if (language === 'sh') return spawnSync('bash', ['-e', '-o', 'pipefail', '-c', code], options);
  const { outputText } = ts.transpileModule(code, { compilerOptions: { target: 'esnext', module: 'esnext' } });
  writeFileSync(join(cwd, 'example.js'), outputText);
  return spawnSync(process.execPath, ['example.js'], options);
}

describeWithProgram('ffmpeg', 'the examples', () =>
  describeWithProgram('flite', 'of', () => {
    const playground = join(folder, 'playground');
    beforeAll(() => makePlayground(playground));

    describe.each(PAGES.filter((page) => blocksOf(page).length > 0))('%s', (page) => {
      const cwd = join(folder, page);
      beforeAll(() => cpSync(playground, cwd, { recursive: true }));

      test.each(blocksOf(page).map((block) => [block.place, block]))('%s runs', (_, block) => {
        const { status, stdout, stderr } = run(block, cwd);
        expect(status, stderr).toBe(0);
        for (const lines of block.shown?.split(/^ *…\n/m) ?? []) expect(stderr + stdout).toContain(lines);
      });
    });
  }),
);

test('the TypeScript examples agree with the published types', () => {
  const blocks = PAGES.flatMap(blocksOf).filter(({ language }) => language === 'ts');
  const files = blocks.map(({ place, code }) => {
    const path = join(folder, `${place.replace(/\W/g, '-')}.ts`);
    writeFileSync(path, code);
    return path;
  });
  const program = ts.createProgram(files, {
    strict: true,
    skipLibCheck: true,
    module: ts.ModuleKind.NodeNext,
    types: ['node'],
    typeRoots: [join(ROOT, 'node_modules/@types')],
  });
  const faults = ts.formatDiagnostics(ts.getPreEmitDiagnostics(program), ts.createCompilerHost({}));
  expect(faults).toBe('');
});

test.each(PAGES)('the links of %s lead somewhere', (page) => {
  const slugOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\d -]/gu, '')
      .trim()
      .replaceAll(' ', '-');
  const prose = textOf(page).replace(/```[\s\S]*?```/g, '');
  const broken = [...prose.matchAll(/\]\((?!\w+:)([^)#]*)#?([^)]*)\)/g)].filter(([, path, anchor]) => {
    const target = path ? resolve(ROOT, page, '..', path) : join(ROOT, page);
    if (!existsSync(target)) return true;
    return (
      anchor &&
      !readFileSync(target, 'utf8')
        .match(/^#+ .*/gm)
        .map(slugOf)
        .includes(anchor)
    );
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
