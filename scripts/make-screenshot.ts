// Takes docs/page.png from the built page, with the sample and its speakers in it.
import { startApp } from '../bench/page/app.ts';
import { launchChromium } from '../bench/page/chromium.ts';

const app = await startApp();
const browser = await launchChromium();
try {
  const page = await browser.newPage({ viewport: { width: 1280, height: 860 }, deviceScaleFactor: 1.5 });
  await page.goto(app.url);
  await page.locator('input[type=file]').setInputFiles(['sample/conversation.opus', 'sample/conversation.rttm']);
  await page.locator('.picture.spectrogram').waitFor();
  await page.keyboard.press('ArrowRight');
  await page.getByLabel('Play', { exact: true }).waitFor();
  await page.screenshot({ path: 'docs/page.png', fullPage: true });
} finally {
  await browser.close();
  app.stop();
}
