// Runs the streaming page's browser example, with the sample as the microphone.
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { launchChromium } from '../../bench/page/chromium.ts';
import { readMono } from '../../src/index.ts';
import { scratchFolder } from '../support/command.ts';
import { SAMPLE } from '../support/data.ts';
import { writeWav } from '../support/voices.ts';
import { describeInChromium } from '../web/browser.ts';

const ROOT = resolve(import.meta.dirname, '../..');

describeInChromium('the microphone example', () => {
  const folder = scratchFolder();

  test('prints an overlap', async () => {
    const [, code] = /```js browser\n(.*?)```/s.exec(readFileSync(join(ROOT, 'docs/streaming.md'), 'utf8'));
    // The sample's first overlap lasts from 9.6 to 11.3 s.
    const wav = writeWav(join(folder, 'microphone.wav'), await readMono(SAMPLE, 16000, { start: 7, end: 14 }), 16000);
    const browser = await launchChromium([
      '--use-fake-device-for-media-stream',
      `--use-file-for-fake-audio-capture=${wav}`,
      '--autoplay-policy=no-user-gesture-required',
    ]);
    onTestFinished(() => browser.close());
    const page = await browser.newPage({ permissions: ['microphone'] });
    const body = `<script type="importmap">{"imports": {"overtalk": "/index.js"}}</script><script type="module">${code}</script>`;
    // Every request is answered here, so no server is needed.
    await page.route('**/*', (route) => {
      const { pathname } = new URL(route.request().url());
      return route.fulfill(
        pathname === '/' ? { body, contentType: 'text/html' } : { path: join(ROOT, 'dist/browser', pathname) },
      );
    });
    const lengthOf = (message) =>
      message
        .text()
        .split(' ')
        .reduce((start, end) => end - start);
    const printed = page.waitForEvent('console', { predicate: (message) => lengthOf(message) > 1, timeout: 60_000 });
    await page.goto('http://localhost/');
    expect(lengthOf(await printed)).toBeLessThan(2.6);
  });
});
