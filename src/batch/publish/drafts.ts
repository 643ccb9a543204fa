import { createHash, randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { InputError } from '../../errors.ts';
import { withFile } from '../../system-errors.ts';
import { foldName } from '../output-names.ts';
import { seal } from './seal.ts';

/** A run touches its folder this often, and one that has not for much longer is taken to be dead. */
const HEARTBEAT_MILLISECONDS = 2000;
const STALE_MILLISECONDS = 60_000;
const RETRY_MILLISECONDS = 20;

const open = new Set<Drafts>();
process.once('exit', () => {
  for (const drafts of open) drafts.close();
});

/**
 * A hidden folder beside an output, in which any thread writes files that are then moved into place whole. It is also
 * the output's lock, since only one run can make it. What a killed run left is taken over.
 */
export class Drafts {
  readonly #folder: string;
  /** Keeps apart the files of a run that has wrongly been taken for dead. */
  readonly #id = randomUUID();
  readonly #owner = `${process.pid} ${this.#id} ${hostname()}`;
  readonly #heartbeat: NodeJS.Timeout;
  #count = 0;

  /** Throws if another run holds `output` or, with `wait`, blocks until it lets go. Missing folders are made. */
  constructor(output: string, { wait = false } = {}) {
    const key = createHash('sha256')
      .update(foldName(basename(output)))
      .digest('hex');
    this.#folder = join(dirname(output), `.overtalk-${key.slice(0, 12)}`);
    withFile(output, () => {
      mkdirSync(dirname(output), { recursive: true });
      while (!makeFolder(this.#folder)) {
        if (this.#isAbandoned()) this.#remove();
        else if (wait) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MILLISECONDS);
        else throw new InputError(output, 'another run is writing this; wait for it, or choose another --out');
      }
      try {
        writeFileSync(join(this.#folder, 'owner'), this.#owner);
      } catch (error) {
        this.#remove();
        throw error;
      }
    });
    this.#heartbeat = setInterval(
      () => attempt(() => utimesSync(this.#folder, new Date(), new Date())),
      HEARTBEAT_MILLISECONDS,
    );
    this.#heartbeat.unref();
    open.add(this);
  }

  newPath(): string {
    return join(this.#folder, `${this.#id}-${this.#count++}`);
  }

  /** The draft must be closed, since Windows may not move an open file. It is sealed as the work of `author`. */
  publish(draft: string, path: string, author?: string): void {
    withFile(path, () => {
      if (author) attempt(() => seal(draft, author));
      mkdirSync(dirname(path), { recursive: true });
      renameSync(draft, path);
    });
  }

  /** Removes what has not been published, and lets go of the output. */
  close(): void {
    if (!open.delete(this)) return;
    clearInterval(this.#heartbeat);
    if (this.#readOwner() === this.#owner) attempt(() => this.#remove());
  }

  #readOwner(): string {
    return attempt(() => readFileSync(join(this.#folder, 'owner'), 'utf8')) ?? '';
  }

  #isAbandoned(): boolean {
    const owner = this.#readOwner();
    const [, pid, host] = /^(\d+) \S+ (.*)$/.exec(owner) ?? [];
    const touched = statSync(this.#folder, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    if (Date.now() - touched > STALE_MILLISECONDS) return true;
    if (host !== hostname() || [...open].some((drafts) => drafts.#owner === owner)) return false;
    // A container that restarts gives its process the same id again. A run that has just let go is not dead.
    return (Number(pid) === process.pid || !isRunning(Number(pid))) && this.#readOwner() === owner;
  }

  #remove(): void {
    // Under its own name, other threads would go on filling it.
    const abandoned = `${this.#folder}-${this.#id}`;
    try {
      renameSync(this.#folder, abandoned);
      rmSync(abandoned, { recursive: true, force: true });
    } catch (error) {
      // Windows does not move a folder in which a file is open.
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') rmSync(this.#folder, { recursive: true, force: true });
    }
  }
}

/** False if it is there already. */
function makeFolder(path: string): boolean {
  try {
    mkdirSync(path);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
    throw error;
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** For a step that some file systems refuse, and that a run can do without. */
function attempt<Value>(step: () => Value): Value | undefined {
  try {
    return step();
  } catch {
    return undefined;
  }
}
