// Development dependencies that src/ imports are bundled, less their unused parts, which keeps the install small.
// Those under "dependencies" stay outside, so that users can replace the LGPL codecs.
import license from 'rollup-plugin-license';
import { defineConfig, type Rolldown, type UserConfig } from 'tsdown';

/** The report has an entry of its own, so that it stays out of the bundles of those who only detect. */
const LIBRARY = { index: 'src/index.ts', report: 'src/report/report.ts' };
const NODE_LIBRARY = { ...LIBRARY, batch: 'src/batch/index.ts' };

const sharedBy = (outDir: string, ...plugins: Rolldown.Plugin[]): UserConfig => ({
  outDir,
  fixedExtension: false,
  logLevel: 'warn',
  checks: { pluginTimings: false },
  deps: { onlyBundle: false },
  plugins: [...plugins, license({ thirdParty: { output: `${outDir}/THIRD-PARTY-NOTICES.txt` } })],
});

// Node spends about half a millisecond on each module that it loads. So these files and all that they import, which
// nearly every run needs, form one chunk instead of forty.
const COMMON_PATH = /src[\\/](batch.detect-many|network.method|labels.registry|batch.find.inputs)\.ts$/;

// The weights are large, so Node's build takes them from the browser's.
const WEIGHTS = /((?:default|fast|speakers)-weights)(\.ts)?$/;
const sharedWeights = {
  name: 'shared-weights',
  resolveId: (source: string) =>
    WEIGHTS.test(source) ? { id: `./browser/${WEIGHTS.exec(source)?.[1]}.js`, external: true } : null,
};

// `#platform` resolves by the platform of each build: see "imports" in package.json.
export default defineConfig([
  {
    ...sharedBy('dist', sharedWeights),
    entry: { ...NODE_LIBRARY, cli: 'src/cli/main.ts', worker: 'src/worker.ts' },
    platform: 'node',
    target: 'node20',
    outputOptions: { codeSplitting: { groups: [{ name: 'common', test: COMMON_PATH }] } },
    dts: { entry: Object.values(NODE_LIBRARY) },
  },
  {
    ...sharedBy('dist/browser'),
    entry: LIBRARY,
    platform: 'browser',
    target: 'es2023',
    dts: false,
    outputOptions: { chunkFileNames: ({ name }) => (WEIGHTS.test(name) ? '[name].js' : '[name]-[hash].js') },
  },
]);
