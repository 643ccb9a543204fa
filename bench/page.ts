// The page in Chromium, as a user drives it: from choosing a file to seeing its result, and how it answers then.
import type { Browser, Page } from 'playwright-core';
import { startApp } from './page/app.ts';
import { launchChromium } from './page/chromium.ts';
import { type AudioShape, testAudio } from './support/audio.ts';
import { settings, wantedEntries } from './support/settings.ts';
import { printTable } from './support/table.ts';

const seconds = settings.minutes * 60;
const CASES: Record<string, AudioShape> = {
  '10 s WAV, 16 kHz': { seconds: 10 },
  // Next to nothing goes on decoding here, so this is the speed of detection.
  [`${settings.minutes} min WAV, 16 kHz`]: { seconds },
  [`${settings.minutes} min M4A, 44.1 kHz stereo`]: { seconds, rate: 44100, channels: 2, format: 'm4a' },
  [`${settings.minutes} min MP3, 44.1 kHz stereo`]: { seconds, rate: 44100, channels: 2, format: 'mp3' },
  '2 h MP3, 44.1 kHz stereo': { seconds: 7200, rate: 44100, channels: 2, format: 'mp3' },
};

/** Of the processes that hold pages and their workers. */
async function rendererCpuSeconds(browser: Browser): Promise<number> {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  return processInfo.reduce((total, { type, cpuTime }) => total + (type === 'renderer' ? cpuTime : 0), 0);
}

/** The longest that the page's own thread is busy at a time until the result shows, in milliseconds. 0 is under 50. */
const longestFreeze = (page: Page): Promise<number> =>
  page.evaluate(async () => {
    const durations = [0];
    const tasks = new PerformanceObserver((list) => durations.push(...list.getEntries().map((task) => task.duration)));
    tasks.observe({ type: 'longtask' });
    await new Promise((resolve) => {
      const changes = new MutationObserver(() => document.querySelector('.timeline, .failed') && setTimeout(resolve));
      changes.observe(document.body, { childList: true, subtree: true });
    });
    return Math.max(...durations, ...tasks.takeRecords().map((task) => task.duration));
  });

/** The median milliseconds from moving the slider to the redrawn page. */
const thresholdDelay = (page: Page): Promise<number> =>
  page.getByLabel('Threshold').evaluate(async (slider: HTMLInputElement) => {
    const delays: number[] = [];
    for (let value = 0.3; value < 0.7; value += 0.02) {
      await new Promise(requestAnimationFrame);
      const started = performance.now();
      slider.valueAsNumber = value;
      slider.dispatchEvent(new Event('input'));
      await new Promise((resolve) => setTimeout(resolve));
      delays.push(performance.now() - started);
    }
    return delays.sort((a, b) => a - b)[delays.length >> 1];
  });

/** Seconds from pressing "Find speakers" to the list of people. */
async function speakersDelay(page: Page): Promise<number> {
  const started = performance.now();
  await page.getByRole('button', { name: 'Find speakers', exact: true }).click();
  await page.getByLabel('Name of speaker 1', { exact: true }).waitFor({ timeout: 0 });
  return (performance.now() - started) / 1000;
}

/** Milliseconds from pressing Play near the recording's end to the playhead's first move. */
async function playDelay(page: Page): Promise<number> {
  const overview = page.locator('.overview');
  await overview.click({ position: { x: ((await overview.boundingBox())?.width ?? 0) - 2, y: 10 } });
  await page.locator('.lanes').click();
  const from = await page.getByRole('timer').textContent();
  const started = performance.now();
  if (await page.getByLabel('Play', { exact: true }).isVisible()) await page.keyboard.press('Space');
  await page.waitForFunction((text) => document.querySelector('[role=timer]')?.textContent !== text, from);
  return performance.now() - started;
}

const app = await startApp();
const rows: string[][] = [];
try {
  for (const [name, shape] of wantedEntries(CASES)) {
    const path = await testAudio(shape);
    const browser = await launchChromium();
    try {
      const page = await browser.newPage();
      await page.goto(app.url);
      const [cpuBefore, started] = [await rendererCpuSeconds(browser), performance.now()];
      const [freeze] = await Promise.all([
        longestFreeze(page),
        page.locator('input[type=file]').first().setInputFiles(path),
      ]);
      const wall = (performance.now() - started) / 1000;
      const cpu = (await rendererCpuSeconds(browser)) - cpuBefore;
      const delays = [freeze, await thresholdDelay(page), await playDelay(page)];
      const speeds = [cpu, wall].flatMap((taken) => [taken.toFixed(2), (shape.seconds / taken).toFixed(0)]);
      rows.push([name, ...speeds, ...delays.map((delay) => delay.toFixed(0)), (await speakersDelay(page)).toFixed(2)]);
    } finally {
      await browser.close();
    }
  }
} finally {
  app.stop();
}
const header = [
  'CPU s',
  '× real time',
  'Wall s',
  '× real time',
  'Longest freeze ms',
  'Threshold ms',
  'Play ms',
  'Speakers, wall s',
];
printTable('The page in Chromium', ['Recording', ...header], rows);
