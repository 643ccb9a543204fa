import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startApp } from '../../bench/page/app.ts';
import { overtalk } from '../support/command.ts';

let app: Awaited<ReturnType<typeof startApp>>;
beforeAll(async () => {
  app = await startApp();
});
afterAll(() => app.stop());

/** Sends the path as it is written, which `fetch` would tidy. */
async function ask(path, options = {}) {
  const { hostname, port } = new URL(app.url);
  const [response] = await once(request({ hostname, port, path, ...options }).end(), 'response');
  return { status: response.statusCode, type: response.headers['content-type'], body: await text(response) };
}

test('serves the page and its script on loopback', async () => {
  expect(new URL(app.url).hostname).toBe('127.0.0.1');
  const page = await ask('/?from=bookmark');
  expect(page).toMatchObject({ status: 200, type: expect.stringContaining('text/html') });
  const script = page.body.match(/src="\.([^"]+)"/)[1];
  expect(await ask(script)).toMatchObject({ status: 200, type: expect.stringContaining('text/javascript') });
});

test.each([
  '/cli.js',
  '/../cli.js',
  '/%2e%2e/cli.js',
  '/assets/..%2f..%2fcli.js',
  '/..\\cli.js',
  '/assets/',
  '/%',
  '//',
])('does not serve %s', async (path) => expect((await ask(path)).status).toBe(404));

test('takes no uploads, and answers to no other name', async () => {
  expect((await ask('/', { method: 'POST' })).status).toBe(405);
  expect((await ask('/', { headers: { host: 'other.invalid' } })).status).toBe(403);
});

test('a port in use gets one line', () => {
  const { port } = new URL(app.url);
  expect(overtalk(['app', '--port', port])).toMatchObject({
    status: 1,
    stderr: `overtalk: port ${port}: address already in use\n`,
  });
});
