// Embeds each weights/<name>.bin in a module of its own, so that no asset path has to be found and only the model in
// use is loaded.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';

const SOURCE = 'weights';
const FOLDER = 'src/network/generated';

const names = readdirSync(SOURCE)
  .filter((file) => file.endsWith('.bin'))
  .map((file) => basename(file, '.bin'));
mkdirSync(FOLDER, { recursive: true });
for (const name of names) {
  const base64 = readFileSync(`${SOURCE}/${name}.bin`, 'base64');
  writeFileSync(`${FOLDER}/${name}-weights.ts`, `export const base64: string = '${base64}';\n`);
}
const entries = names.map((name) => `['${name}', () => import('./${name}-weights.ts')]`);
writeFileSync(
  `${FOLDER}/models.ts`,
  `export const BUNDLED_MODELS = new Map<string, () => Promise<{ base64: string }>>([${entries.join(', ')}]);\n`,
);
