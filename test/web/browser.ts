import { readFileSync } from 'node:fs';
import { expect, onTestFinished } from 'vitest';
import { chromiumPath } from '../../bench/page/chromium.ts';
import { describeIf } from '../support/suites.ts';

export const describeInChromium = (name, suite) => describeIf(chromiumPath, 'Chromium is not installed', name, suite);

/** Opens a page for one test, which fails if the page or a worker asks for anything outside `url`, or logs an error. */
export async function visit(browser, url, options = {}) {
  const context = await browser.newContext(options);
  const [requests, errors] = [[], []];
  context.on('request', (request) => requests.push(request.url()));
  context.on('weberror', (error) => errors.push(error.error().message));
  // The security policy logs whatever it blocks.
  context.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  onTestFinished(async () => {
    await context.close();
    expect(requests.filter((request) => !request.startsWith(url) && !/^(data|blob):/.test(request))).toEqual([]);
    expect(errors).toEqual([]);
  });
  await context.addInitScript(() => Object.defineProperty(navigator, 'hardwareConcurrency', { value: 2 }));
  const page = await context.newPage();
  page.setDefaultTimeout(60_000);
  await page.goto(url);
  return page;
}

/** The file that clicking `control` saves. */
export async function download(control) {
  // Chromium silently drops a page's eleventh download within a second.
  await control.page().waitForTimeout(125);
  const [file] = await Promise.all([control.page().waitForEvent('download'), control.click()]);
  return { name: file.suggestedFilename(), text: readFileSync(await file.path(), 'utf8') };
}

export const scrollsSideways = (page) => page.evaluate(() => document.documentElement.scrollWidth > innerWidth);
