import { createRequire } from 'node:module';
import type { SingleBar } from 'cli-progress';

const QUIET_MILLISECONDS = 500;

let showing: ProgressBar | undefined;

/** Writes to stdout, out of the bar's way. The promise waits for a slow reader. */
export async function print(text: string | Uint8Array): Promise<void> {
  if (process.stdout.isTTY) showing?.clear();
  await new Promise((resolve) => process.stdout.write(text, resolve));
}

/** A bar on stderr. It shows only in a terminal, and only once the job has turned out to be long. */
export class ProgressBar {
  readonly #label: string;
  readonly #started = performance.now();
  #bar: SingleBar | undefined;

  constructor(label: string) {
    this.#label = label;
  }

  /** `fraction` runs from 0 to 1. */
  update(fraction: number): void {
    if (!process.stderr.isTTY || performance.now() - this.#started < QUIET_MILLISECONDS) return;
    showing = this;
    this.#bar ??= this.#createBar();
    if (this.#bar.isActive) this.#bar.update(fraction);
    else this.#bar.start(1, fraction);
  }

  /** Removes the bar, until the next update. Call it at the end. */
  clear(): void {
    this.#bar?.stop();
  }

  #createBar(): SingleBar {
    // Loaded here, and synchronously, so that short jobs do not pay for it and busy loops can still draw.
    const library: typeof import('cli-progress') = createRequire(import.meta.url)('cli-progress');
    const format = `${this.#label} {bar} {percentage}%  {eta_formatted} left`;
    const options = { format, clearOnComplete: true, linewrap: true, etaBuffer: 200 };
    return new library.SingleBar(options, library.Presets.shades_classic);
  }
}
