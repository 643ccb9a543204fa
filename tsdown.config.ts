// Development dependencies that src/ imports are bundled, less their unused parts, which keeps the install small.
// Those under "dependencies" stay outside, so that users can replace the LGPL codecs.
import license from 'rollup-plugin-license';
import { defineConfig, type UserConfig } from 'tsdown';

const sharedBy = (outDir: string): UserConfig => ({
  outDir,
  fixedExtension: false,
  logLevel: 'warn',
  checks: { pluginTimings: false },
  deps: { onlyBundle: false },
  plugins: [license({ thirdParty: { output: `${outDir}/THIRD-PARTY-NOTICES.txt` } })],
});

// `#platform` resolves by the platform of each build: see "imports" in package.json.
export default defineConfig([
  {
    ...sharedBy('dist'),
    entry: { index: 'src/index.ts', cli: 'src/cli/main.ts', worker: 'src/corpus/worker.ts' },
    platform: 'node',
    target: 'node20',
    dts: { entry: 'src/index.ts' },
  },
  { ...sharedBy('dist/browser'), entry: 'src/index.ts', platform: 'browser', target: 'es2023', dts: false },
]);
