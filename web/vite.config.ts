import license from 'rollup-plugin-license';
import { defineConfig, type Plugin } from 'vite';

const OUT = `${import.meta.dirname}/../dist/page`;

/** The page and its worker are bundled apart, so each lists its own libraries. */
const notices = (folder: string) => license({ thirdParty: { output: `${folder}/THIRD-PARTY-NOTICES.txt` } }) as Plugin;

export default defineConfig({
  // Relative, so that the page works from any folder of any static host.
  base: './',
  logLevel: 'warn',
  build: {
    outDir: OUT,
    // tsdown has emptied dist/ already, and the worker's notices are written before Vite would.
    emptyOutDir: false,
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 4000,
    license: { fileName: 'THIRD-PARTY-NOTICES.txt' },
    rolldownOptions: { checks: { pluginTimings: false } },
  },
  worker: { format: 'es', plugins: () => [notices(`${OUT}/assets`)] },
});
