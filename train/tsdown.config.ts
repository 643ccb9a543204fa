import { defineConfig } from 'tsdown';
import overtalk from '../package.json' with { type: 'json' };

export default defineConfig({
  entry: { main: 'src/main.ts', worker: 'src/simulation/worker.ts' },
  platform: 'node',
  fixedExtension: false,
  logLevel: 'warn',
  // As in the package, the libraries that src/ takes from its development dependencies are bundled.
  deps: { onlyBundle: false, neverBundle: Object.keys(overtalk.dependencies) },
});
