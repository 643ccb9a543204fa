// Compiles the report's script and style into a module, so that a report can be written anywhere, in a browser too.
import { createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { build, type Rolldown } from 'vite';

const FOLDER = 'src/report/generated';

async function compile(input: string): Promise<string> {
  const options = { write: false, modulePreload: false, rolldownOptions: { input } };
  const { output } = (await build({ configFile: false, logLevel: 'warn', build: options })) as Rolldown.RolldownOutput;
  return output.map((file) => (file.type === 'chunk' ? file.code : file.source)).join('');
}

const script = await compile('src/report/assets/controls.ts');
const assets = {
  script,
  scriptHash: `sha256-${createHash('sha256').update(script).digest('base64')}`,
  style: await compile('src/report/assets/report.css'),
};
mkdirSync(FOLDER, { recursive: true });
writeFileSync(
  `${FOLDER}/assets.ts`,
  Object.entries(assets)
    .map(([name, text]) => `export const ${name}: string = ${JSON.stringify(text)};\n`)
    .join(''),
);
