import { type Browser, chromium } from 'playwright-core';
import { findOnPath } from '../../src/audio/platform/node.ts';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];
/** Keeps the browser's own traffic off the network. */
const QUIET = ['--disable-quic', '--disable-background-networking', '--disable-component-update', '--disable-sync'];

/** The browser that CHROMIUM names, or else the first on the PATH. */
export const chromiumPath: string | undefined = process.env.CHROMIUM ?? findOnPath(NAMES);

export const launchChromium = (flags: readonly string[] = []): Promise<Browser> =>
  chromium.launch({ executablePath: chromiumPath, args: ['--disable-gpu', ...QUIET, ...flags] });
