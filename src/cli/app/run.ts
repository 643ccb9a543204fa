import { spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { serveFolder } from './server.ts';

/** The build puts this module's code in dist/, and the page in dist/page/. */
const PAGE = fileURLToPath(new URL('page', import.meta.url));

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: 'open', win32: 'explorer' };

export async function runApp({ port, open }: { port?: number; open: boolean }): Promise<void> {
  const { url } = await serveFolder(PAGE, port);
  console.log(`Overtalk is at ${url}\nPress Ctrl-C to stop.`);
  if (!open || !process.stdout.isTTY) return;
  spawn(OPENERS[process.platform] ?? 'xdg-open', [url], { stdio: 'ignore', detached: true })
    // Without a desktop there is nothing to open, and the address has been printed.
    .on('error', () => {})
    .unref();
}
