// The package as a user gets it: packed, then laid out in another folder beside its runtime dependencies alone.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { publint } from 'publint';
import { build } from 'vite';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { startApp } from '../bench/page/app.ts';
import { scratchFolder } from './support/command.ts';

const ROOT = resolve(import.meta.dirname, '..');
const app = scratchFolder();
const installed = join(app, 'node_modules/overtalk');
const SAMPLE = join(installed, 'sample/conversation.opus');

const output = (program, args, cwd = app) => execFileSync(program, args, { cwd, encoding: 'utf8' });
const filesBelow = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile());

let tarball = '';
let dependencies = [];

beforeAll(() => {
  // From a copy without the build scripts, since packing would rebuild dist/ under the other tests.
  const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  const staged = join(app, 'staged');
  for (const name of ['dist', 'docs', 'sample', 'LICENSE', 'README.md', 'CHANGELOG.md'])
    cpSync(join(ROOT, name), join(staged, name), { recursive: true });
  writeFileSync(join(staged, 'package.json'), JSON.stringify({ ...manifest, scripts: {} }));
  tarball = join(staged, output('npm', ['pack', '--silent'], staged).trim());

  mkdirSync(installed, { recursive: true });
  output('tar', ['-xzf', tarball, '--strip-components', '1'], installed);
  const { packages } = JSON.parse(readFileSync(join(ROOT, 'package-lock.json'), 'utf8'));
  dependencies = Object.entries(packages).filter(([path, { dev }]) => path !== '' && !dev);
  for (const [path] of dependencies) cpSync(join(ROOT, path), join(app, path), { recursive: true });
});

test('the install is under 15 MB, with nothing native and no install script', () => {
  const files = filesBelow(join(app, 'node_modules'));
  expect(files.reduce((bytes, path) => bytes + statSync(path).size, 0)).toBeLessThan(15e6);
  expect(files.filter((path) => /\.node$|binding\.gyp$/.test(path))).toEqual([]);
  expect(dependencies.filter(([, { hasInstallScript }]) => hasInstallScript)).toEqual([]);
});

test('the command, with its worker threads, and the library agree', () => {
  cpSync(SAMPLE, join(app, 'copy.opus'));
  const lines = output('node', [
    join(installed, 'dist/cli.js'),
    'detect',
    SAMPLE,
    'copy.opus',
    '-j',
    '2',
    '-f',
    'json',
  ]);
  const [result] = lines.trim().split('\n').map(JSON.parse);
  const script = `import { detectOverlap } from 'overtalk';
    console.log(JSON.stringify(await detectOverlap(process.argv[1])));`;
  expect(result.segments).toHaveLength(2);
  expect(JSON.parse(output('node', ['--input-type=module', '-e', script, SAMPLE]))).toEqual(result);
});

test('the README names the packed file, and shows what the demo prints', () => {
  const readme = readFileSync(join(installed, 'README.md'), 'utf8');
  expect(readme).toContain(`npm install -g ./${basename(tarball)}`);
  const { scripts } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  const printed = output('sh', ['-c', scripts.demo], installed);
  for (const lines of /```text\n([^`]+)/.exec(readme)[1].split(/^ *…\n/m)) expect(printed).toContain(lines);
});

test('overtalk app serves the page and its script', async () => {
  const { url, stop } = await startApp(join(installed, 'dist/cli.js'));
  onTestFinished(stop);
  const [, script] = (await (await fetch(url)).text()).match(/<script[^>]* src="([^"]+)"/);
  expect((await fetch(new URL(script, url))).headers.get('content-type')).toContain('javascript');
});

test('a Vite app builds with no configuration, and holds no Node, command-line or report code', async () => {
  writeFileSync(join(app, 'index.html'), '<script type="module" src="main.js"></script>');
  writeFileSync(join(app, 'main.js'), "import * as overtalk from 'overtalk'; globalThis.overtalk = overtalk;");
  const { output: files } = await build({ root: app, configFile: false, logLevel: 'silent', build: { write: false } });
  const modules = files.flatMap((file) => file.moduleIds ?? []);
  const ours = modules.filter((id) => id.startsWith(installed));
  expect(ours.length).toBeGreaterThan(0);
  expect(ours.filter((id) => !id.includes('/dist/browser/'))).toEqual([]);
  expect(modules.filter((id) => /browser-external|commander|cli-progress|tinypool/.test(id))).toEqual([]);

  // The bundler marks each source file with a comment.
  const sources = ours.flatMap((id) => readFileSync(id, 'utf8').match(/(?<=^\/\/#region ).*/gm) ?? []);
  expect(sources).toContain('src/detect/analyze.ts');
  expect(sources.filter((source) => /^src\/(cli|report|batch)\//.test(source))).toEqual([]);
});

test('the links in the packed manual lead to packed files', () => {
  const pages = filesBelow(installed).filter((path) => path.endsWith('.md'));
  const broken = pages.flatMap((page) =>
    Array.from(readFileSync(page, 'utf8').matchAll(/\]\((?!\w+:)([^)#]+)/g), ([, link]) =>
      resolve(page, '..', link),
    ).filter((target) => !existsSync(target)),
  );
  expect(pages).toContain(join(installed, 'docs/speakers.md'));
  expect(broken).toEqual([]);
});

test('publint and arethetypeswrong find nothing wrong', async () => {
  const { messages } = await publint({ pkgDir: installed, pack: false, level: 'warning' });
  expect(messages).toEqual([]);
  expect(output(join(ROOT, 'node_modules/.bin/attw'), [tarball, '--profile', 'esm-only', '--quiet'])).toBe('');
});

test('docs/licences.md lists every library that is installed', () => {
  const names = dependencies.map(([path]) => path.split('node_modules/').at(-1));
  const page = readFileSync(join(ROOT, 'docs/licences.md'), 'utf8');
  expect([...new Set(names)].filter((name) => !page.includes(`\`${name}\``))).toEqual([]);
});
