// Compiles the AssemblyScript kernels and embeds the wasm in a module, so that no asset path has to be found.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import asc from 'assemblyscript/asc';

const FOLDER = 'src/kernels/generated';
const FLAGS = '-O3 --noAssert --enable simd --runtime stub --importMemory --use abort= --bindings raw'.split(' ');

const outputs = new Map<string, Uint8Array | string>();
const { error } = await asc.main(['src/kernels/assembly/index.ts', '--outFile', 'kernels.wasm', ...FLAGS], {
  stderr: process.stderr,
  // TypeScript allows no decorator on a function, so the kernels write theirs as a comment that the linter can parse.
  readFile: (name) => (existsSync(name) ? readFileSync(name, 'utf8').replaceAll('// @inline', '@inline') : null),
  writeFile: (name, contents) => void outputs.set(name, contents),
});
if (error) throw error;

const base64 = Buffer.from(outputs.get('kernels.wasm') as Uint8Array).toString('base64');
mkdirSync(FOLDER, { recursive: true });
writeFileSync(`${FOLDER}/wasm.ts`, `export const wasmBase64: string = '${base64}';\n`);
writeFileSync(`${FOLDER}/exports.d.ts`, outputs.get('kernels.d.ts') as string);
