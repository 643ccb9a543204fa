import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { withFile } from '../../system-errors.ts';

/**
 * A hidden folder in which any thread can write files, which this one then moves into place. Worker threads get no
 * notice of an exit, so they could not remove a half-written file themselves.
 */
export class Drafts {
  readonly #folder: string;
  #count = 0;

  constructor(parent: string) {
    this.#folder = withFile(parent, () => {
      mkdirSync(parent, { recursive: true });
      return mkdtempSync(join(parent, '.overtalk-'));
    });
  }

  newPath(): string {
    return join(this.#folder, String(this.#count++));
  }

  publish(draft: string, path: string): void {
    withFile(path, () => {
      mkdirSync(dirname(path), { recursive: true });
      renameSync(draft, path);
    });
  }

  discard(): void {
    if (!existsSync(this.#folder)) return;
    // Under its own name, other threads would go on filling it.
    const abandoned = `${this.#folder}~`;
    renameSync(this.#folder, abandoned);
    rmSync(abandoned, { recursive: true, force: true });
  }
}
