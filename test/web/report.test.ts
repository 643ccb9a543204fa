import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { launchChromium } from '../../bench/page/chromium.ts';
import { createReport } from '../../src/report/report.ts';
import { resultOf } from '../report/results.ts';
import { scratchFolder } from '../support/command.ts';
import { SAMPLE } from '../support/data.ts';
import { describeInChromium, download, scrollsSideways, visit } from './browser.ts';

describeInChromium('the report in Chromium', () => {
  const path = join(scratchFolder(), 'report.html');
  let browser: Awaited<ReturnType<typeof launchChromium>>;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser.close());

  async function open(results, options, contextOptions?) {
    writeFileSync(path, (await createReport(results, options)).html);
    return visit(browser, pathToFileURL(path).href, contextOptions);
  }

  test('names stay text, a chart exports, and a clip plays', async () => {
    const name = '<img src=x>&lt;"\'.wav';
    const source = () => SAMPLE;
    const manifest = { text: `file,<i>kind\n"${name.replace('"', '""')}",</script><i>` };
    const page = await open([resultOf(name, 28, [[10, 11, '<i>', '<b>']])], {
      title: name,
      manifest,
      clips: { source },
    });

    expect(await page.locator('img, i, b').count()).toBe(0);
    expect(await page.title()).toBe(name);
    expect((await page.locator('#recordings td').allTextContents()).slice(0, 2)).toEqual([name, '</script><i>']);
    const chart = await download(page.getByRole('link', { name: 'Overlap by recording as SVG' }));
    expect(chart).toEqual({ name: 'overlap-by-recording.svg', text: expect.stringMatching(/^<svg.*3\.6%/) });
    await page.locator('audio').evaluate((audio) => audio.play());
    expect(await page.locator('audio').evaluate((audio) => audio.duration)).toBeCloseTo(8);
  });

  test('a thousand recordings fit a phone, and can be sorted, searched and exported', async () => {
    const results = Array.from({ length: 1000 }, (_, index) =>
      resultOf(`call-${index}.wav`, 200, [[0, 1 + index / 10]]),
    );
    const page = await open(results, {}, { viewport: { width: 360, height: 700 } });
    const card = page.locator('#recordings');
    const names = () => card.locator('tr:visible td:first-child').allTextContents();

    expect(await scrollsSideways(page)).toBe(false);
    expect(await names()).toEqual(Array.from({ length: 20 }, (_, index) => `call-${999 - index}.wav`));
    await card.locator('th button').first().click();
    await card.locator('.paging button').click();
    expect(await names()).toEqual(results.slice(0, 80).map(({ file }) => file));
    await card.locator('input').fill('CALL-512');
    expect(await names()).toEqual(['call-512.wav']);
    expect((await download(card.locator('a'))).text.trim().split('\n')).toHaveLength(1001);
  });
});
