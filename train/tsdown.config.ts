import { defineConfig } from 'tsdown';

export default defineConfig({
  entry: { main: 'src/main.ts', worker: 'src/simulation/worker.ts' },
  platform: 'node',
  fixedExtension: false,
  logLevel: 'warn',
  deps: { skipNodeModulesBundle: true },
});
