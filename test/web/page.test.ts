import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startApp } from '../../bench/page/app.ts';
import { launchChromium } from '../../bench/page/chromium.ts';
import { readMono } from '../../src/audio/read.ts';
import { encodeWav } from '../../src/audio/wav-writer.ts';
import { concatenate } from '../../src/dsp/arrays.ts';
import { FORMAT_NAMES, formatResult } from '../../src/labels/registry.ts';
import { readRttm } from '../../src/labels/rttm.ts';
import { totalSeconds, union } from '../../src/timeline/spans.ts';
import { exportsOf } from '../report/results.ts';
import { describeWithProgram, overtalk, parseJsonLines, scratchFolder } from '../support/command.ts';
import { SAMPLE, SAMPLE_RTTM } from '../support/data.ts';
import { describeInChromium, download, scrollsSideways, visit } from './browser.ts';

const RATE = 16000;
const POLL = { timeout: 60_000 };

describeInChromium('the page in Chromium', () => {
  const folder = scratchFolder();
  const at = (name) => join(folder, name);
  let app: Awaited<ReturnType<typeof startApp>>;
  let browser: Awaited<ReturnType<typeof launchChromium>>;
  let samples: Float32Array;

  beforeAll(async () => {
    samples = await readMono(SAMPLE, RATE);
    writeFileSync(at('talk.wav'), encodeWav({ sampleRate: RATE, samples }));
    // One voice, and then the sample's first overlap.
    writeFileSync(at('microphone.wav'), encodeWav({ sampleRate: RATE, samples: samples.slice(7 * RATE, 13 * RATE) }));
    app = await startApp();
    browser = await launchChromium([
      '--use-fake-device-for-media-stream',
      `--use-file-for-fake-audio-capture=${at('microphone.wav')}`,
    ]);
  });
  afterAll(async () => {
    await browser?.close();
    app?.stop();
  });

  const detect = (...args) => JSON.parse(overtalk(['detect', ...args, '--format', 'json'], { cwd: folder }).stdout);
  const button = (page, name) => page.getByRole('button', { name, exact: true });
  const choose = (page, names) => page.locator('input[multiple]').first().setInputFiles(names.map(at));
  const playhead = async (page) =>
    (await page.getByRole('timer').textContent()).split(':').reduce((total, part) => 60 * total + Number(part), 0);

  async function exported(page, format, name = 'Download') {
    await page.getByLabel('Format').selectOption(format);
    return (await download(button(page, name))).text;
  }

  test('gives what the command gives, in every format, at another threshold and by another method', async () => {
    const page = await visit(browser, app.url);
    await choose(page, ['talk.wav']);
    await button(page, 'Find speakers').click();
    const expected = detect('talk.wav', '--speakers', 'auto');
    expect(expected.segments.length).toBeGreaterThan(1);
    for (const format of FORMAT_NAMES) expect(await exported(page, format)).toBe(formatResult(expected, format));
    expect(await page.locator('.segments li').count()).toBe(expected.segments.length);

    const share = await page.locator('.headline dd').first().textContent();
    await page.getByLabel('Threshold').fill('0.1');
    await page.getByLabel('How many people').selectOption('3');
    const lowered = detect('talk.wav', '--threshold', '0.1', '--speakers', '3');
    expect(JSON.parse(await exported(page, 'json'))).toEqual(lowered);
    expect(await page.locator('.headline dd').first().textContent()).not.toBe(share);

    await page.getByLabel('Method').selectOption('pyknogram');
    expect(JSON.parse(await exported(page, 'json'))).toEqual(detect('talk.wav', '--method', 'pyknogram'));
    await page.getByText('is here to study the paper').waitFor();
    await page.getByLabel('Method').selectOption('cnmf-ratio');
    await page.getByText('needs enrolled speakers').waitFor();
  });

  test('names, merges and filters people, on one screen, and loses no work', async () => {
    copyFileSync(SAMPLE_RTTM, at('talk.rttm'));
    const page = await visit(browser, app.url, { viewport: { width: 1280, height: 800 } });
    const rows = () => page.locator('.overlap .who').allTextContents();
    await choose(page, ['talk.wav', 'talk.rttm']);
    await page.getByLabel('Name of Cal').fill('=Zoë');
    await page.keyboard.press('Enter');
    expect(await page.locator('.lane.turns').allTextContents()).toEqual(['Ada', 'Ben', '=Zoë']);
    const list = await page.locator('.segments').boundingBox();
    expect(list.y + list.height).toBeLessThan(800);

    await page.locator('.pairs li', { hasText: '=Zoë over Ben' }).getByText('1 interruption').click();
    expect(await rows()).toEqual(['=Zoë over Ben']);
    await page.getByLabel('Type', { exact: true }).selectOption('backchannel');
    expect(await rows()).toEqual([]);
    await page.getByLabel('Merge Ada').selectOption({ label: 'Ben' });
    expect(await page.locator('.lane.turns').allTextContents()).toEqual(['Ben', '=Zoë']);
    await button(page, 'Undo').click();

    expect(await exported(page, 'speakers')).toMatch(/^\ufefffile,.*\ntalk.wav,'=Zoë,/s);
    await page.getByLabel('Format').selectOption('rttm');
    await page.getByLabel('Contents').selectOption('speakers');
    expect(await download(button(page, 'Download'))).toEqual({
      name: 'talk.speakers.rttm',
      text: expect.stringContaining(' =Zoë '),
    });
    expect(exportsOf((await download(button(page, 'Download report'))).text)['people.csv']).toContain("\n'=Zoë,");

    await choose(page, ['microphone.wav']);
    await button(page, 'Remove talk.wav').dblclick();
    expect(await page.locator('.recordings .name').allTextContents()).toEqual(['microphone.wav']);
    await button(page, 'Undo').click();
    await page.getByLabel('Name of =Zoë').waitFor();
    const [prompt] = await Promise.all([page.waitForEvent('dialog'), page.close({ runBeforeUnload: true })]);
    expect(prompt.type()).toBe('beforeunload');
    await prompt.accept();
  });

  test('keeps its keys after a click on any control, and leaves a control its own after Tab', async () => {
    const page = await visit(browser, app.url);
    await choose(page, ['talk.wav']);
    const { segments } = detect('talk.wav');
    for (const control of ['.overlap', '#threshold', '[aria-label="Zoom out"]', '.check input']) {
      await page.locator('.overlap').first().click();
      await page
        .locator(control)
        .first()
        .click(control === '#threshold' ? { position: { x: 70, y: 10 } } : {});
      const threshold = await page.getByLabel('Threshold').inputValue();
      await page.keyboard.press('ArrowRight');
      await page.keyboard.press('Space');
      expect(await page.locator('.player .primary').getAttribute('aria-label'), control).toBe('Play');
      expect(await playhead(page), control).toBeGreaterThan(segments[0].end);
      expect(await page.getByLabel('Threshold').inputValue()).toBe(threshold);
    }
    for (const key of ['Tab', 'Shift+Tab', 'Space']) await page.keyboard.press(key);
    expect(await page.locator('.check input').isChecked()).toBe(false);
  });

  test('opens one track per person as the command does, and plays it', async () => {
    const turns = readRttm(readFileSync(SAMPLE_RTTM, 'utf8')).get('conversation');
    for (const [name, own] of Object.entries({ ben: turns[1], cal: turns[2] })) {
      const track = samples
        .slice(0, 15 * RATE)
        .fill(0, 0, own.start * RATE)
        .fill(0, own.end * RATE);
      // Another sentence, so that the tracks have no sound in common.
      if (name === 'cal') track.set(samples.subarray(0.4 * RATE, 4.2 * RATE), Math.round(own.start * RATE));
      writeFileSync(at(`${name}.wav`), encodeWav({ sampleRate: RATE, samples: track }));
    }
    const page = await visit(browser, app.url);
    await choose(page, ['ben.wav', 'cal.wav']);
    await button(page, 'Join one track per person').click();
    for (const name of ['ben.wav', 'cal.wav']) await page.getByRole('checkbox', { name }).check();
    await button(page, 'Join').click();
    const { talkOver, segments } = detect('--tracks', 'ben.wav', 'cal.wav');
    expect(talkOver).toMatchObject([{ speaker: 'cal', over: 'ben' }]);
    expect(JSON.parse(await exported(page, 'json'))).toMatchObject({ file: 'ben + cal', talkOver, segments });
    await page.keyboard.press('ArrowRight');
    await expect.poll(() => playhead(page), POLL).toBeGreaterThan(segments[0].start);
    await page.getByLabel('Include audio clips').check();
    expect((await download(button(page, 'Download report'))).text).toContain('data:audio/wav');
  });

  test('plays, steps and pinches through the sample, on a dark phone', async () => {
    const phone = { viewport: { width: 360, height: 700 }, colorScheme: 'dark', hasTouch: true };
    const page = await visit(browser, app.url, phone);
    const { segments, duration } = detect(SAMPLE);
    for (const key of ['Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
    await page.locator('.picture.spectrogram').waitFor();
    expect(await scrollsSideways(page)).toBe(false);

    for (const key of ['ArrowRight', 'ArrowRight', 'ArrowLeft']) await page.keyboard.press(key);
    expect(await page.locator('p.spoken').textContent()).toContain('Overlap 1 of');
    // It plays through the overlap, and then stops by itself.
    await button(page, 'Play').waitFor();
    expect(await playhead(page)).toBeCloseTo(segments[0].end + 0.75, 0);

    const { width } = await page.locator('.lanes').boundingBox();
    const middle = (segments[1].start + segments[1].end) / 2;
    await page.locator('.lanes').click({ position: { x: (width * middle) / duration, y: 50 } });
    expect(await page.locator('p.spoken').textContent()).toContain('Overlap 2 of');
    await button(page, 'Pyknogram').click();
    await page.locator('.picture.pyknogram').waitFor();

    await page.locator('.lanes').scrollIntoViewIfNeeded();
    const { x, y } = await page.locator('.lanes').boundingBox();
    const devtools = await page.context().newCDPSession(page);
    for (const [type, reach] of [['touchStart', 30], ['touchMove', 60], ['touchMove', 120], ['touchEnd']]) {
      const touchPoints = reach ? [-reach, reach].map((dx, id) => ({ id, x: x + width / 2 + dx, y: y + 50 })) : [];
      await devtools.send('Input.dispatchTouchEvent', { type, touchPoints });
    }
    const frameShare = async () => (await page.locator('.frame').boundingBox()).width / width;
    await expect.poll(frameShare, POLL).toBeCloseTo(0.25, 1);
    await button(page, 'Download report').scrollIntoViewIfNeeded();
    expect((await page.locator('.player').boundingBox()).y).toBeGreaterThan(600);
  });

  test('takes a dropped folder, names a bad file as text, and writes the report with groups and speakers', async () => {
    mkdirSync(at('study/other'), { recursive: true });
    copyFileSync(at('talk.wav'), at('study/other/=talk.wav'));
    copyFileSync(at('talk.wav'), at('study/=talk.wav'));
    copyFileSync(SAMPLE_RTTM, at('study/=talk.rttm'));
    writeFileSync(at('study/<img src=x>.mp3'), 'not audio');
    writeFileSync(at('study/notes.txt'), 'passed over');
    writeFileSync(at('study/manifest.csv'), 'File;Year\n=talk.wav;=2016\n');
    const page = await visit(browser, app.url);
    const devtools = await page.context().newCDPSession(page);
    const data = { items: [], files: [at('study')], dragOperationsMask: 1 };
    await page.getByText('Drop audio').waitFor();
    await expect
      .poll(async () => {
        await devtools.send('Input.dispatchDragEvent', { type: 'dragEnter', x: 100, y: 100, data });
        return page.locator('.drop-veil').count();
      }, POLL)
      .toBe(1);
    for (const type of ['dragOver', 'drop'])
      await devtools.send('Input.dispatchDragEvent', { type, x: 100, y: 100, data });

    await page.getByText('save it from there as WAV').waitFor();
    expect(await page.locator('h1').textContent()).toBe('study/<img src=x>.mp3');
    expect(await page.locator('.recordings li').count()).toBe(3);
    expect(await page.locator('img').count()).toBe(0);
    expect((await exported(page, 'summary', 'All in one')).trim().split('\n')).toHaveLength(4);

    await page.getByLabel('Include audio clips').check();
    const { text: html } = await download(button(page, 'Download report'));
    expect(exportsOf(html)['groups.csv']).toContain("\n'=2016,1,");
    expect(exportsOf(html)['speakers.csv']).toContain("\n'=talk.wav,");
    expect(exportsOf(html)['speakers.csv']).not.toContain('other/');
    expect(html).toContain('data:audio/wav');
  });

  test('shows progress on a long file, cancels it, and goes on to the next', async () => {
    writeFileSync(at('long.wav'), encodeWav({ sampleRate: RATE, samples: concatenate(Array(40).fill(samples)) }));
    const page = await visit(browser, app.url);
    await choose(page, ['microphone.wav']);
    // A slow method leaves time to cancel on any machine.
    await page.getByLabel('Method').selectOption('pyknogram');
    await choose(page, ['long.wav', 'talk.wav']);
    await page.locator('.pending progress[value]').waitFor();
    await button(page, 'Cancel').dispatchEvent('click');
    await button(page, 'Try again').waitFor();
    await expect.poll(() => page.locator('.recordings .heard').count(), POLL).toBe(2);
    expect(await page.locator('.recordings .cancelled').textContent()).toContain('long.wav');
  });

  test('shares a long recording between workers, and finds what one thread finds', async () => {
    writeFileSync(at('long.wav'), encodeWav({ sampleRate: RATE, samples: concatenate(Array(35).fill(samples)) }));
    const page = await visit(browser, app.url);
    await choose(page, ['long.wav']);
    expect(JSON.parse(await exported(page, 'json'))).toEqual(detect('long.wav', '--jobs', '1'));
  });

  test('shows overlap from the microphone as it happens, keeps the figures when it is pulled out, and lets it go', async () => {
    const page = await visit(browser, app.url, { permissions: ['microphone'] });
    await page.evaluate(() => {
      const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
      navigator.mediaDevices.getUserMedia = async (wanted) => (window.opened = await open(wanted));
    });
    await button(page, 'Use the microphone').click();
    await page.waitForFunction(() => document.querySelector('.lamp.speech'));
    await page.waitForFunction(() => document.querySelector('.lamp.overlap'));
    await page.evaluate(() => window.opened.getTracks()[0].dispatchEvent(new Event('ended')));
    await page.getByText('it was disconnected').waitFor();
    expect(await page.evaluate(() => window.opened.active)).toBe(false);
    const figures = await page.locator('.headline').textContent();
    await page.getByLabel('Method').selectOption('kurtosis');
    expect(await page.locator('.headline').textContent()).toBe(figures);
    await page.getByText('Measured with Neural').waitFor();
    await button(page, 'Start again').click();
    expect(await page.locator('.notices p').count()).toBe(0);
  });

  test('says so when the microphone is refused', async () => {
    const page = await visit(browser, app.url, { permissions: [] });
    await button(page, 'Use the microphone').click();
    expect(await page.locator('.notices p').textContent()).toContain('did not allow the microphone');
  });

  describeWithProgram('ffmpeg', 'with other encodings', () => {
    const ffmpeg = (...args) => execFileSync('ffmpeg', ['-v', 'error', ...args], { cwd: folder });

    test('finds the overlaps that the command finds, and seeks in a video', async () => {
      const names = ['talk.mp4', 'talk.mp3', 'talk.flac', 'talk.ogg', 'talk.webm'];
      ffmpeg('-i', 'talk.wav', '-f', 'lavfi', '-i', 'color=size=16x16:rate=1:duration=28', ...names);
      const page = await visit(browser, app.url);
      await choose(page, names);
      const inPage = parseJsonLines(await exported(page, 'json', 'All in one'));
      const inTerminal = parseJsonLines(overtalk(['detect', ...names, '--format', 'json'], { cwd: folder }).stdout);
      for (const [index, { segments, overlapSeconds }] of inTerminal.entries()) {
        expect(inPage[index].overlapSeconds, names[index]).toBeCloseTo(overlapSeconds, 0);
        expect(totalSeconds(union([...segments, ...inPage[index].segments])) - overlapSeconds).toBeLessThan(0.2);
      }
      await page.locator('.segments li button').last().click();
      await expect.poll(() => playhead(page), POLL).toBeGreaterThan(inPage[0].segments.at(-1).start);
    });
  });
});
