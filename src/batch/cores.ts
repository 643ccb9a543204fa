import { availableParallelism } from 'node:os';
import type { Tinypool } from 'tinypool';
import { maxThreads } from '../kernels/address-space.ts';

/** A job that is over by then is not worth a thread's start-up. */
const SHORT_JOB_MILLISECONDS = 150;
/** How many tasks may wait for a thread, and how many outcomes for a slow task or a slow reader. */
const MAX_WAITING = 2000;

interface Work<Task, Outcome> {
  name: string;
  work(task: Task): Promise<Outcome> | Outcome;
  /** Called as soon as an outcome is known, which may be ahead of its turn. */
  onOutcome?(outcome: Outcome, task: Task): void;
}

export interface CoreOptions {
  /** Threads, this one included. By default, one per core. */
  jobs?: number;
  /** Start the other threads at once, because the job is known to be long. */
  eager?: boolean;
  /** Each task is long, so a thread holds only one at a time. */
  longTasks?: boolean;
}

/**
 * Runs tasks on all cores as they come, and yields their outcomes in order. `work` must be exported from src/worker.ts
 * as `name`, and tasks and outcomes must be plain data. This thread works too, and hands out tasks whenever `work`
 * awaits I/O.
 */
export async function* mapOnCores<Task, Outcome>(
  tasks: Iterable<Task> | AsyncIterable<Task>,
  { name, work, onOutcome }: Work<Task, Outcome>,
  { jobs = availableParallelism(), eager = false, longTasks = false }: CoreOptions = {},
): AsyncGenerator<Outcome> {
  const queue: Task[] = [];
  const finished = new Map<number, Outcome>();
  const change = new Signal();
  const failures: unknown[] = [];
  let count: number | undefined;
  let started = 0;
  let stopped = false;
  let pool: Promise<Tinypool> | undefined;

  const launch = (job: Promise<void>) => job.catch((error) => failures.push(error)).finally(() => change.notify());

  async function fillQueue(): Promise<void> {
    for await (const task of tasks) {
      queue.push(task);
      change.notify();
      while (!stopped && queue.length >= MAX_WAITING) await change.next();
      if (stopped) return;
    }
    count = started + queue.length;
  }

  async function runLane(run: typeof work, reserve = 0): Promise<void> {
    while (!stopped) {
      if (queue.length <= reserve || finished.size >= MAX_WAITING) {
        await change.next();
        continue;
      }
      const index = started++;
      const task = queue.shift() as Task;
      const outcome = await run(task);
      if (stopped) return;
      onOutcome?.(outcome, task);
      finished.set(index, outcome);
      change.notify();
      await new Promise(setImmediate);
    }
  }

  /** Once tasks are waiting. A caller that sends one at a time never pays for threads. */
  function startWorkers(): void {
    if (queue.length === 0) return;
    clearInterval(timer);
    const threads = Math.min(jobs - 1, maxThreads - 1, count === undefined ? Infinity : queue.length);
    if (threads < 1) return;
    const opened = openPool(threads);
    pool = opened;
    const runRemotely = async (task: Task) => (await opened).run(task, { name });
    for (let lane = 0; lane < threads; lane++) launch(runLane(runRemotely));
    if (longTasks) return;
    // A second task in hand keeps a thread busy while this one is slow to answer. The last tasks are not hoarded.
    for (let lane = 0; lane < threads; lane++) launch(runLane(runRemotely, 2 * jobs));
  }

  async function stop(): Promise<void> {
    if (stopped) return;
    stopped = true;
    change.notify();
    clearInterval(timer);
    await (await pool)?.destroy();
  }

  launch(fillQueue());
  launch(runLane(work));
  const timer = setInterval(startWorkers, eager ? 0 : SHORT_JOB_MILLISECONDS);
  try {
    for (let yielded = 0; yielded !== count; ) {
      if (!finished.has(yielded)) {
        if (failures.length > 0) throw failures[0];
        await change.next();
        continue;
      }
      const outcome = finished.get(yielded) as Outcome;
      finished.delete(yielded++);
      change.notify();
      // The threads' memory is given back before the reader sums up.
      if (yielded === count) await stop();
      yield outcome;
    }
  } finally {
    await stop();
  }
}

async function openPool(threads: number): Promise<Tinypool> {
  const { Tinypool } = await import('tinypool');
  const filename = new URL('./worker.js', import.meta.url).href;
  // Spent audio buffers are freed only when the young generation fills, so a small one saves about 40 MB per thread.
  const resourceLimits = { maxYoungGenerationSizeMb: 4, codeRangeSizeMb: 64 };
  return new Tinypool({
    filename,
    minThreads: threads,
    maxThreads: threads,
    concurrentTasksPerWorker: 2,
    resourceLimits,
  });
}

class Signal {
  #waiting: (() => void)[] = [];

  next(): Promise<void> {
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  notify(): void {
    for (const resolve of this.#waiting.splice(0)) resolve();
  }
}
