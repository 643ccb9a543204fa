// Takes docs/page.png from the built page, with the sample's speakers found and named.
import { startApp } from '../bench/page/app.ts';
import { launchChromium } from '../bench/page/chromium.ts';

const app = await startApp();
const browser = await launchChromium();
try {
  const page = await browser.newPage({ viewport: { width: 1280, height: 770 }, deviceScaleFactor: 1.5 });
  page.setDefaultTimeout(120_000);
  await page.goto(app.url);
  await page.getByText('Try the sample').click();
  await page.getByLabel('How many people').selectOption('3');
  await page.getByText('Find speakers').click();
  for (const [index, name] of ['Ada', 'Ben', 'Cal'].entries()) {
    await page.getByLabel(`Name of speaker ${index + 1}`).fill(name);
    await page.keyboard.press('Enter');
  }
  await page.locator('.picture.spectrogram').waitFor();
  await page.keyboard.press('ArrowRight');
  await page.getByLabel('Play', { exact: true }).waitFor();
  await page.mouse.move(0, 0);
  await page.screenshot({ path: 'docs/page.png' });
} finally {
  await browser.close();
  app.stop();
}
