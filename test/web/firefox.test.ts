// Playwright drives only its own build of Firefox, so this goes through Puppeteer and WebDriver BiDi.
// Without a sound device Firefox's audio clock stands still, so playing and the microphone are tested in Chromium.
import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { launch } from 'puppeteer-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { startApp } from '../../bench/page/app.ts';
import { findOnPath } from '../../src/audio/platform/node.ts';
import { exportsOf } from '../report/results.ts';
import { describeWithProgram, overtalk, parseJsonLines, scratchFolder } from '../support/command.ts';
import { SAMPLE, SAMPLE_RTTM } from '../support/data.ts';
import { describeIf } from '../support/suites.ts';

const executablePath = process.env.FIREFOX ?? findOnPath(['firefox-esr', 'firefox']);
const POLL = { timeout: 60_000 };

describeIf(executablePath, 'Firefox is not installed', 'the page in Firefox', () => {
  const folder = scratchFolder();
  const at = (name) => join(folder, name);
  let app: Awaited<ReturnType<typeof startApp>>;
  let browser: Awaited<ReturnType<typeof launch>>;

  beforeAll(async () => {
    copyFileSync(SAMPLE, at('talk.opus'));
    app = await startApp();
    const extraPrefsFirefox = {
      // Keeps the browser's own traffic off the network.
      'network.dns.disabled': true,
      'network.captive-portal-service.enabled': false,
      'network.connectivity-service.enabled': false,
      'media.gmp-manager.updateEnabled': false,
      'browser.download.folderList': 2,
      'browser.download.dir': folder,
      'browser.download.alwaysOpenPanel': false,
    };
    browser = await launch({ browser: 'firefox', executablePath, extraPrefsFirefox, timeout: 100_000 });
  });
  afterAll(async () => {
    await browser?.close();
    app?.stop();
  });

  async function open(paths) {
    const page = await browser.newPage();
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.message));
    onTestFinished(() => expect(errors).toEqual([]));
    page.setDefaultTimeout(POLL.timeout);
    await page.setViewport({ width: 1280, height: 800 });
    await page.goto(app.url);
    if (paths.length > 0) await (await page.waitForSelector('input[type=file]')).uploadFile(...paths);
    const texts = (selector) => page.$$eval(selector, (all) => all.map((each) => each.textContent));
    const click = (text) => page.locator(`::-p-xpath(//button[normalize-space()="${text}"])`).click();
    const download = async (text, name) => {
      await click(text);
      await expect.poll(() => existsSync(at(name)) && statSync(at(name)).size > 0, POLL).toBe(true);
      return readFileSync(at(name), 'utf8');
    };
    return { page, texts, click, download };
  }

  const detect = (...args) => parseJsonLines(overtalk(['detect', ...args, '--format', 'json'], { cwd: folder }).stdout);

  test('finds the speakers that the command finds, and takes their names to the report', async () => {
    const { page, click, download } = await open([at('talk.opus')]);
    await click('Find speakers');
    await page.waitForSelector('.talk-times');
    await page.select('[aria-label=Export] select', 'json');
    expect(parseJsonLines(await download('Download', 'talk.overlap.json'))).toEqual(
      detect('talk.opus', '--speakers', 'auto'),
    );

    await page.click('.talk-times input');
    await page.keyboard.type('Zoë M\n');
    expect(exportsOf(await download('Download report', 'overlap-report.html'))['people.csv']).toContain('\nZoë M,');
    const report = await browser.newPage();
    await report.goto(pathToFileURL(at('overlap-report.html')).href);
    await report.click('#people th button');
    expect(await report.$eval('#people th', (heading) => heading.ariaSort)).toBe('ascending');
  });

  test('steps and pauses by keyboard after a click, with the list on screen', async () => {
    const { page, texts } = await open([SAMPLE, SAMPLE_RTTM]);
    await page.waitForSelector('.picture.spectrogram');
    expect(await texts('.lane.turns')).toEqual(['Ada', 'Ben', 'Cal']);
    expect(await page.$eval('.segments', (list) => list.getBoundingClientRect().bottom)).toBeLessThan(800);
    await page.click('.overlap');
    await page.keyboard.press('ArrowRight');
    await page.keyboard.press(' ');
    await page.waitForSelector('[aria-label=Play]');
    expect(await texts('.overlap[aria-current=true]')).toEqual([(await texts('.overlap'))[1]]);
  });

  describeWithProgram('ffmpeg', 'with other encodings', () => {
    test('finds the overlaps that the command finds', async () => {
      const names = ['talk.flac', 'talk.m4a', 'talk.mp3', 'talk.ogg', 'talk.webm'];
      execFileSync('ffmpeg', ['-v', 'error', '-i', 'talk.opus', ...names], { cwd: folder });
      const { page, download } = await open(names.map(at));
      await page.waitForSelector('[aria-label=Export] select');
      await page.select('[aria-label=Export] select', 'json');
      const inPage = parseJsonLines(await download('All in one', 'recordings.overlap.json'));
      const near = ({ file, overlapSeconds }) => ({ file, overlapSeconds: expect.closeTo(overlapSeconds, 0) });
      expect(inPage).toMatchObject(detect(...names).map(near));
    });
  });
});
