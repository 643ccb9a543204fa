import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type Server, type ServerResponse, STATUS_CODES } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { listFolder } from '../../batch/find/inputs.ts';
import { explainSystemError, withFile } from '../../system-errors.ts';

const LOOPBACK = '127.0.0.1';
/** Any other name has been pointed here by somebody else's site. The port is free, for tunnels. */
const OWN_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/i;

const MEDIA_TYPES: Record<string, string> = {
  '.css': 'text/css; charset=utf-8',
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.opus': 'audio/ogg',
  '.svg': 'image/svg+xml',
  '.txt': 'text/plain; charset=utf-8',
};

const HEADERS = {
  'Cache-Control': 'no-cache',
  // The page carries its own policy, for other hosts. This one also binds its workers.
  'Content-Security-Policy':
    "default-src 'self' blob: data:; script-src 'self' 'wasm-unsafe-eval'; frame-ancestors 'none'",
  'Cross-Origin-Resource-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
};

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

/** Serves a folder on loopback. Its files are read once, at the start, so no request ever names a path on the disk. */
export async function serveFolder(folder: string, port = 0): Promise<{ url: string; server: Server }> {
  const files = new Map(
    listFolder(folder, () => true).map(({ path, relative }) => [
      `/${relative.replaceAll(sep, '/')}`,
      { body: withFile(path, () => readFileSync(path)), type: MEDIA_TYPES[extname(path)] },
    ]),
  );
  const server = createServer(({ method, headers, url = '' }, response) => {
    const [path] = url.split('?');
    const file = files.get(path === '/' ? '/index.html' : path);
    if (!OWN_HOST.test(headers.host ?? '')) return refuse(response, 403);
    if (method !== 'GET' && method !== 'HEAD') return refuse(response.setHeader('Allow', 'GET, HEAD'), 405);
    if (!file) return refuse(response, 404);
    const type = file.type ?? 'application/octet-stream';
    response.writeHead(200, { ...HEADERS, 'Content-Type': type, 'Content-Length': file.body.length }).end(file.body);
  });
  await once(server.listen(port, LOOPBACK), 'listening').catch((error) => {
    throw explainSystemError(`port ${port}`, error);
  });
  return { url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`, server };
}

function refuse(response: ServerResponse, status: number): void {
  response.writeHead(status, { ...HEADERS, 'Content-Type': MEDIA_TYPES['.txt'] }).end(`${STATUS_CODES[status]}\n`);
}
