import { rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { SHORTEST_PIECE } from '../../detect/pieces.ts';
import { InputError } from '../../errors.ts';
import type { OverlapResult, Span } from '../../timeline/types.ts';
import { type CutOptions, usableSpans } from '../../timeline/usable.ts';
import { refuseToOverwrite } from '../atomic.ts';
import { mapOnCores } from '../cores.ts';
import { type CorpusOptions, detectSources } from '../detect-many.ts';
import { statsOf } from '../find/inputs.ts';
import type { DetectionSettings } from '../task.ts';
import type { Destination } from './destination.ts';
import { Drafts } from './drafts.ts';
import { type CutOutcome, type CutTask, runCut, splitTask } from './task.ts';

/** Recordings that are heard before their clips are written, which bounds both memory and what a kill can lose. */
const BATCH = { files: 2000, bytesAThread: 2 ** 27 };

type CutManyOptions = CutOptions & Pick<CorpusOptions, 'jobs' | 'onProgress'>;

export interface CutRecording {
  readonly result: OverlapResult;
  readonly spans: readonly Span[];
}

type PlannedRecording = CutRecording & Pick<CutTask, 'files'>;

/** Cuts files on all cores. A recording's files appear together or not at all, and a bad one costs the others nothing. */
export async function* cutMany(
  paths: readonly string[],
  destination: Destination,
  settings: DetectionSettings,
  options: CutManyOptions,
): AsyncGenerator<CutRecording | InputError> {
  const { jobs = availableParallelism() } = options;
  const drafts = new Drafts(destination.folder);
  const finish = () => {
    drafts.discard();
    destination.save();
  };
  process.once('exit', finish);
  try {
    for (let first = 0, batch: string[]; first < paths.length; first += batch.length) {
      batch = nextBatch(paths, first, jobs);
      // Listening and writing each count as half of a batch.
      const advance = (halves: number) => options.onProgress?.((first + (halves * batch.length) / 2) / paths.length);

      const planned: PlannedRecording[] = [];
      for await (const result of detectSources(
        batch.map((path) => ({ path })),
        settings,
        { jobs, onProgress: advance },
      )) {
        if ('error' in result) {
          yield new InputError(result.file, result.error);
          continue;
        }
        const spans = usableSpans(result, options);
        const files = destination.plan(result.file, spans).map((file) => ({ ...file, draft: drafts.newPath() }));
        planned.push({ result, spans, files });
      }
      const outputs = planned.flatMap(({ files }) => files.map(({ name }) => name));
      refuseToOverwrite(outputs, paths);

      let done = 0;
      for await (const failure of writeDrafts(planned, jobs)) {
        const { result, spans, files } = planned[done++];
        advance(1 + done / planned.length);
        if (failure) {
          for (const { draft } of files) rmSync(draft, { force: true });
          yield new InputError(failure.input, failure.reason);
          continue;
        }
        for (const { draft, name } of files) drafts.publish(draft, name);
        destination.record(result.file, files);
        yield { result, spans };
      }
    }
  } finally {
    process.off('exit', finish);
    finish();
  }
}

function nextBatch(paths: readonly string[], first: number, jobs: number): string[] {
  const batch: string[] = [];
  let bytes = 0;
  for (const path of paths.slice(first, first + BATCH.files)) {
    batch.push(path);
    bytes += statsOf(path)?.size ?? 0;
    if (batch.length >= jobs && bytes >= jobs * BATCH.bytesAThread) break;
  }
  return batch;
}

/** An outcome for each recording, in order. Where there are cores to spare, a long recording is written by several. */
async function* writeDrafts(recordings: readonly PlannedRecording[], jobs: number): AsyncGenerator<CutOutcome> {
  const tasks: CutTask[] = [];
  for (const { result, files } of recordings) {
    const count = Math.min(jobs / recordings.length, result.duration / SHORTEST_PIECE.lossless.seconds, files.length);
    tasks.push(...(await splitTask({ path: result.file, files }, Math.floor(count))));
  }
  let index = 0;
  let failure: CutOutcome;
  for await (const outcome of mapOnCores(tasks, { name: 'runCut', work: runCut }, { jobs })) {
    failure ??= outcome;
    if (tasks[index].path === tasks[++index]?.path) continue;
    yield failure;
    failure = undefined;
  }
}
