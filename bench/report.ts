// Writing a report from stored results, and opening it in Chromium.
import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Random } from '../src/random.ts';
import { launchChromium } from './page/chromium.ts';
import { inventResult } from './page/results.ts';
import { cached } from './support/cache.ts';
import { measure, overtalk } from './support/measure.ts';
import { isWanted, settings } from './support/settings.ts';
import { printTable } from './support/table.ts';

const CASES = [
  { name: '12 recordings of 90 min', count: 12, duration: 5400 },
  { name: '1,000 recordings of 10 min', count: 1000, duration: 600 },
  { name: '100,000 recordings of 30 s', count: 100_000, duration: 30 },
];
const GROUPS = 4;

const browser = await launchChromium();
const rows: string[][] = [];
try {
  for (const { name, count, duration } of CASES.filter(({ name }) => isWanted(name))) {
    const files = Array.from({ length: count }, (_, index) => `corpus/recording-${index}.wav`);
    const random = new Random(count);
    const results = await cached(`report-${count}.json`, (path) => {
      const invented = files.map((file) => inventResult({ file, duration, pause: 15, length: 0.6 }, random));
      writeFileSync(path, invented.map((result) => JSON.stringify(result)).join('\n'));
    });
    const manifest = await cached(`report-${count}.csv`, (path) =>
      writeFileSync(path, ['file,group', ...files.map((file, index) => `${file},${index % GROUPS}`)].join('\n')),
    );
    const out = join(settings.cache, 'report.html');
    const usage = measure(overtalk('report', results, '--manifest', manifest, '--out', out));

    const page = await browser.newPage();
    await page.goto(pathToFileURL(out).href);
    const opened = await page.evaluate(() => new Promise(requestAnimationFrame).then(() => performance.now()));
    await page.close();
    const megabytes = statSync(out).size / 1e6;
    rows.push([
      name,
      usage.cpuSeconds.toFixed(2),
      usage.peakMegabytes.toFixed(0),
      megabytes.toFixed(2),
      opened.toFixed(0),
    ]);
  }
} finally {
  await browser.close();
}
printTable('The report, from JSON', ['Input', 'CPU s to write', 'Peak MB', 'File MB', 'Wall ms to open'], rows);
