import Tinypool from 'tinypool';
import type { Task } from '../../../src/network/shape.ts';
import type { Labelled } from '../labelled.ts';
import { type Corpus, loadCorpus } from './corpus.ts';
import type { Example } from './example.ts';
import { CHUNK_EXAMPLES, EXAMPLE_FEATURES, EXAMPLE_TARGETS } from './timing.ts';
import type { Chunk, ChunkOrder, Order } from './worker.ts';

/** Orders that wait at each thread, so that none idles while the main thread is inside a training step. */
const ORDERS_PER_THREAD = 3;

const startThreads = (threads: number, workerData?: Corpus) =>
  new Tinypool({
    filename: new URL('./worker.js', import.meta.url).href,
    minThreads: threads,
    maxThreads: threads,
    concurrentTasksPerWorker: ORDERS_PER_THREAD,
    workerData,
  });

/** Makes examples on several threads. They depend on the seed alone, not on the threads. */
export class Simulator {
  readonly corpus: Corpus;
  readonly #threads: number;
  readonly #pool: Tinypool;

  private constructor(corpus: Corpus, threads: number) {
    this.corpus = corpus;
    this.#threads = threads;
    this.#pool = startThreads(threads, corpus);
  }

  /**
   * An overlap model finds the false alarms in real recordings, which are left out without it. A speaker model finds
   * voices that are alike.
   */
  static async open(
    folder: string,
    threads: number,
    models: Partial<Record<Task, Uint8Array>> = {},
    own: readonly Labelled[] = [],
  ): Promise<Simulator> {
    const pool = startThreads(threads);
    try {
      const corpus = await loadCorpus(
        folder,
        {
          readSound: (path) => pool.run(path, { name: 'readSound' }),
          readVoice: (paths) => pool.run({ paths, model: models.speakers }, { name: 'readVoice' }),
          readRecording:
            models.overlap &&
            ((recording) => pool.run({ ...recording, model: models.overlap }, { name: 'readRecording' })),
        },
        own,
      );
      return new Simulator(corpus, threads);
    } finally {
      await pool.destroy();
    }
  }

  /** The chunks from `first` up to `end`, in order. Each is valid until the next is asked for. */
  async *chunks(
    { task, seed, simulation }: Omit<ChunkOrder, 'index' | 'chunk'>,
    first: number,
    end: number,
  ): AsyncGenerator<Chunk> {
    const order = async (index: number, chunk: Chunk) => {
      await this.#pool.run({ task, seed, simulation, index, chunk } satisfies ChunkOrder, { name: 'fillChunk' });
      return chunk;
    };
    const ahead = Math.min(2 * ORDERS_PER_THREAD * this.#threads, end - first);
    const pending = Array.from({ length: ahead }, (_, offset) => order(first + offset, emptyChunk(task)));
    for (let index = first; index < end; index++) {
      const chunk = await (pending.shift() as Promise<Chunk>);
      yield chunk;
      if (index + ahead < end) pending.push(order(index + ahead, chunk));
    }
  }

  conversations(order: Order): Promise<Example[]> {
    return this.#pool.run(order, { name: 'conversations' });
  }

  close(): Promise<void> {
    return this.#pool.destroy();
  }
}

const emptyChunk = (task: Task): Chunk => ({
  features: new Int16Array(new SharedArrayBuffer(2 * CHUNK_EXAMPLES * EXAMPLE_FEATURES)),
  targets: new Float32Array(new SharedArrayBuffer(4 * CHUNK_EXAMPLES * EXAMPLE_TARGETS[task])),
});
