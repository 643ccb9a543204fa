import { closeSync, mkdirSync, openSync, realpathSync, renameSync, rmSync, statSync, writeSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { UsageError } from '../errors.ts';
import { withFile } from '../system-errors.ts';

const unfinished = new Set<AtomicFile>();
process.once('exit', () => {
  for (const file of unfinished) file.discard();
});

/** A file that appears whole at `commit`, or not at all. Missing folders are made. */
export class AtomicFile {
  readonly #path: string;
  readonly #descriptor: number;
  /** Absent for a device or a pipe, which is written directly because a rename would replace it. */
  readonly #rename: { from: string; to: string } | undefined;

  /** With `resumable`, the temporary file has a fixed name, so that a later run replaces what a killed one left. */
  constructor(path: string, { resumable = false } = {}) {
    this.#path = path;
    this.#rename = withFile(path, () => planRename(path, resumable));
    this.#descriptor = withFile(path, () => openSync(this.#rename?.from ?? path, 'w', this.#mode()));
    unfinished.add(this);
  }

  /** Appends, or overwrites from byte `position`. */
  write(data: string | Uint8Array, position?: number): void {
    const bytes = typeof data === 'string' ? Buffer.from(data) : data;
    withFile(this.#path, () => {
      for (let done = 0; done < bytes.length; ) {
        const at = position === undefined ? null : position + done;
        done += writeSync(this.#descriptor, bytes, done, bytes.length - done, at);
      }
    });
  }

  commit(): void {
    withFile(this.#path, () => {
      if (this.#rename) renameSync(this.#rename.from, this.#rename.to);
      unfinished.delete(this);
      closeSync(this.#descriptor);
    });
  }

  /** Does nothing after `commit`, so it belongs in a `finally`. */
  discard(): void {
    if (!unfinished.delete(this)) return;
    closeSync(this.#descriptor);
    if (this.#rename) rmSync(this.#rename.from, { force: true });
  }

  /** A file that is replaced keeps its permissions. */
  #mode(): number | undefined {
    return statSync(this.#path, { throwIfNoEntry: false })?.mode;
  }
}

function planRename(path: string, resumable: boolean): { from: string; to: string } | undefined {
  const existing = statSync(path, { throwIfNoEntry: false });
  if (existing && !existing.isFile()) return undefined;
  const to = existing ? realpathSync(path) : path;
  mkdirSync(dirname(to), { recursive: true });
  const unique = resumable ? basename(to) : Math.random().toString(36).slice(2);
  return { from: join(dirname(to), `.overtalk-${unique}.tmp`), to };
}

export function writeAtomically(path: string, data: string | Uint8Array): void {
  const file = new AtomicFile(path);
  try {
    file.write(data);
    file.commit();
  } finally {
    file.discard();
  }
}

/** Throws if any of the outputs is one of the inputs, under whatever name or link. Call it before the work starts. */
export function refuseToOverwrite(outputs: readonly string[], inputs: readonly string[]): void {
  const existing = new Map(outputs.map((path) => [identityOf(path), path]));
  existing.delete(undefined);
  if (existing.size === 0) return;
  for (const input of inputs) {
    const output = existing.get(identityOf(input));
    if (output) throw new UsageError(`${output}: the output would replace an input`);
  }
}

function identityOf(path: string): string | undefined {
  try {
    const stats = statSync(path, { bigint: true });
    return stats.isFile() ? `${stats.dev}:${stats.ino}` : undefined;
  } catch {
    return undefined;
  }
}
