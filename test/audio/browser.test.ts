// The browser's own decoders, through the built library.
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { launchChromium } from '../../bench/page/chromium.ts';
import { encodeWav } from '../../src/audio/wav-writer.ts';
import { describeWithProgram, scratchFolder } from '../support/command.ts';
import { describeInChromium } from '../web/browser.ts';
import { ffmpeg, signalToError, testSignal, words } from './support.ts';

const folder = scratchFolder();
const LIBRARY = resolve(import.meta.dirname, '../../dist/browser');
const RATE = 16000;
const signal = testSignal(6, RATE);
const [original] = signal.samples;

function encode(name, options = '') {
  ffmpeg(['-i', '-', ...words(options), join(folder, name)], encodeWav(signal));
  return readFileSync(join(folder, name));
}

describeInChromium('audio in a browser', () =>
  describeWithProgram('ffmpeg', 'from a Response', () => {
    let browser: Browser;
    let page: Page;
    let served: Buffer;
    beforeAll(async () => {
      browser = await launchChromium();
      page = await browser.newPage();
      await page.route('**/*', (route) => {
        const { pathname } = new URL(route.request().url());
        if (pathname.endsWith('.js')) return route.fulfill({ path: join(LIBRARY, pathname) });
        return route.fulfill(pathname === '/' ? { contentType: 'text/html', body: '' } : { body: served });
      });
      await page.goto('http://localhost/');
    });
    afterAll(() => browser.close());

    function read(bytes, options = {}, input = `await fetch('/audio')`) {
      served = bytes;
      return page.evaluate(`import('/index.js').then(async ({ openAudio }) => {
        const audio = await openAudio(${input}, ${JSON.stringify(options)});
        const blocks = [];
        for await (const [samples] of audio.blocks()) blocks.push([...samples]);
        return { warning: audio.warning, samples: blocks.flat() };
      })`);
    }

    it.each([0, 2.5])('lines an M4A up with its source, from %d s', async (start) => {
      const { samples, warning } = await read(encode('a.m4a'), { start });
      expect({ length: samples.length, warning }).toEqual({ length: (6 - start) * RATE, warning: undefined });
      expect(signalToError(original.subarray(start * RATE), samples)).toBeGreaterThan(15);
    });

    it('keeps a pause', async () => {
      const { samples } = await read(encode('paused.mka', '-c:a aac -af asetpts=PTS+2*gte(T\\,3)/TB'));
      expect(samples.length / RATE).toBeCloseTo(8.1, 1);
      expect(samples.slice(3.3 * RATE, 4.9 * RATE).every((sample) => sample === 0)).toBe(true);
    });

    it('says what it has not heard', async () => {
      const whole = encode('first.m4a', '-movflags faststart');
      expect((await read(whole.subarray(0, whole.length >> 1))).warning).toContain('cut short');
      const changing = Buffer.concat([encode('1.aac'), encode('2.aac', '-ar 32000')]);
      expect((await read(changing)).warning).toContain('what follows 6.1 s');
    });

    it('takes an AudioBuffer', async () => {
      const context = `new OfflineAudioContext(1, 1, ${RATE})`;
      const buffer = `await ${context}.decodeAudioData(await (await fetch('/audio')).arrayBuffer())`;
      const { samples } = await read(Buffer.from(encodeWav(signal, 'f32le')), { end: 1 }, buffer);
      expect(samples).toEqual([...original.subarray(0, RATE)]);
    });
  }),
);
