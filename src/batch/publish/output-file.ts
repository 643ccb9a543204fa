import { closeSync, lstatSync, openSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { withFile } from '../../system-errors.ts';
import { Drafts } from './drafts.ts';
import { type Claim, refuseToReplace } from './guard.ts';

export interface OutputOptions extends Claim {
  /** Leaves the verdict on an existing file until the new one is written, since the two may be equal. */
  readonly mayBeEqual?: boolean;
  /** The caller's own drafts in the same folder, which spare many small files a lock each. */
  readonly drafts?: Drafts;
}

/** A file that appears whole at `commit` or not at all, and that no other run can write meanwhile. */
export class OutputFile {
  readonly #path: string;
  readonly #claim: Claim | undefined;
  /** Absent for a device or a pipe, which is written directly because a rename would replace it. */
  readonly #staging: { drafts: Drafts; draft: string; target: string; isShared: boolean } | undefined;
  #descriptor: number | undefined;

  /** Without `options`, whatever is at `path` is replaced. */
  constructor(path: string, options?: OutputOptions) {
    this.#path = path;
    this.#claim = options;
    if (options && !options.mayBeEqual) refuseToReplace(path, options);
    const existing = withFile(path, () => statSync(path, { throwIfNoEntry: false }));
    if (!existing || existing.isFile()) {
      const isLink = existing && lstatSync(path).isSymbolicLink();
      const target = isLink ? realpathSync(path) : path;
      const drafts = (!isLink && options?.drafts) || new Drafts(target);
      this.#staging = { drafts, draft: drafts.newPath(), target, isShared: drafts === options?.drafts };
    }
    // A file that is replaced keeps its permissions.
    this.#descriptor = withFile(path, () => openSync(this.#staging?.draft ?? path, 'w', existing?.mode));
  }

  write(data: string | Uint8Array): void {
    withFile(this.#path, () => writeFileSync(this.#descriptor as number, data));
  }

  /** Commits files that belong together, or none of them if one may not be replaced. */
  static commitAll(files: readonly OutputFile[]): void {
    try {
      for (const file of files) {
        file.#close();
        if (file.#claim) refuseToReplace(file.#path, file.#claim, file.#staging?.draft);
      }
      for (const file of files) {
        file.#staging?.drafts.publish(file.#staging.draft, file.#staging.target, file.#claim?.author);
      }
    } finally {
      for (const file of files) file.discard();
    }
  }

  commit(): void {
    OutputFile.commitAll([this]);
  }

  /** Does nothing after `commit`. The end of the process discards too. */
  discard(): void {
    this.#close();
    if (!this.#staging?.isShared) this.#staging?.drafts.close();
  }

  #close(): void {
    const descriptor = this.#descriptor;
    this.#descriptor = undefined;
    if (descriptor !== undefined) withFile(this.#path, () => closeSync(descriptor));
  }
}

export function writeAtomically(path: string, data: string | Uint8Array, options?: OutputOptions): void {
  const file = new OutputFile(path, options);
  try {
    file.write(data);
    file.commit();
  } finally {
    file.discard();
  }
}
