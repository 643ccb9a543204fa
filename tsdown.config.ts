import { defineConfig } from 'tsdown';

export default defineConfig({
  entry: { index: 'src/index.ts', cli: 'src/cli/main.ts', worker: 'src/corpus/worker.ts' },
  platform: 'node',
  target: 'node20',
  fixedExtension: false,
  dts: true,
});
