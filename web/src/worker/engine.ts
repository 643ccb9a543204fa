import { type Remote, wrap } from 'comlink';
import type { Tasks } from './tasks.ts';

/** A worker, started on first use and again after it has been stopped. */
export class Engine {
  #running: { worker: Worker; tasks: Remote<Tasks> } | undefined;
  readonly #waiting = new Set<(reason: unknown) => void>();
  #turn: Promise<unknown> = Promise.resolve();

  run<Value>(work: (tasks: Remote<Tasks>) => Promise<Value>): Promise<Value> {
    this.#running ??= this.#start();
    const { tasks } = this.#running;
    return new Promise((resolve, reject) => {
      this.#waiting.add(reject);
      work(tasks)
        .then(resolve, reject)
        .finally(() => this.#waiting.delete(reject));
    });
  }

  /** After the work that was asked for earlier, and only if it is still wanted then, so that requests cannot pile up. */
  runInTurn<Value>(
    isWanted: () => boolean,
    work: (tasks: Remote<Tasks>) => Promise<Value>,
  ): Promise<Value | undefined> {
    const outcome = this.#turn.then(() => (isWanted() ? this.run(work) : undefined));
    this.#turn = outcome.catch(() => {});
    return outcome;
  }

  /** Ends the work at once, however busy the worker is. */
  stop(reason: Error = new Error('stopped')): void {
    this.#running?.worker.terminate();
    this.#running = undefined;
    for (const reject of this.#waiting) reject(reason);
    this.#waiting.clear();
  }

  #start() {
    const worker = new Worker(new URL('./tasks.ts', import.meta.url), { type: 'module' });
    worker.onerror = () => this.stop(new Error('the detector did not start; check the connection and reload the page'));
    return { worker, tasks: wrap<Tasks>(worker) };
  }
}
