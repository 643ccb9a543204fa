import { rmSync } from 'node:fs';
import { mapOnCores } from '../corpus/cores.ts';
import { type CorpusOptions, detectMany } from '../corpus/detect-many.ts';
import type { DetectionSettings } from '../corpus/task.ts';
import { InputError } from '../errors.ts';
import { refuseToOverwrite } from '../io/atomic.ts';
import type { OverlapResult, Span } from '../timeline/types.ts';
import type { Destination } from './destination.ts';
import { Drafts } from './drafts.ts';
import { type CutTask, runCut } from './task.ts';
import { type CutOptions, usableSpans } from './usable.ts';

/** Recordings that are heard before their clips are written, which bounds both memory and what a kill can lose. */
const BATCH = 2000;

type CutManyOptions = CutOptions & Pick<CorpusOptions, 'jobs' | 'onProgress'>;

export interface CutRecording {
  readonly result: OverlapResult;
  readonly spans: readonly Span[];
}

/** Cuts files on all cores. A recording's files appear together or not at all, and a bad one costs the others nothing. */
export async function* cutMany(
  paths: readonly string[],
  destination: Destination,
  settings: DetectionSettings,
  options: CutManyOptions,
): AsyncGenerator<CutRecording | InputError> {
  const drafts = new Drafts(destination.folder);
  const finish = () => {
    drafts.discard();
    destination.save();
  };
  process.once('exit', finish);
  try {
    for (let first = 0; first < paths.length; first += BATCH) {
      const batch = paths.slice(first, first + BATCH);
      // Listening and writing each count as half of a batch.
      const advance = (halves: number) => options.onProgress?.((first + (halves * batch.length) / 2) / paths.length);

      const heard: (CutRecording & { task: CutTask })[] = [];
      for await (const result of detectMany(batch, settings, { jobs: options.jobs, onProgress: advance })) {
        if ('error' in result) {
          yield new InputError(result.file, result.error);
          continue;
        }
        const spans = usableSpans(result, options);
        const files = destination.plan(result.file, spans).map((file) => ({ ...file, draft: drafts.newPath() }));
        heard.push({ result, spans, task: { path: result.file, files } });
      }

      const tasks = heard.map(({ task }) => task);
      refuseToOverwrite(
        tasks.flatMap(({ files }) => files.map(({ name }) => name)),
        paths,
      );
      let done = 0;
      for await (const failure of mapOnCores(tasks, { name: 'runCut', work: runCut }, options)) {
        const { result, spans, task } = heard[done++];
        advance(1 + done / tasks.length);
        if (failure) {
          for (const { draft } of task.files) rmSync(draft, { force: true });
          yield new InputError(failure.input, failure.reason);
          continue;
        }
        for (const { draft, name } of task.files) drafts.publish(draft, name);
        destination.record(task.path, task.files);
        yield { result, spans };
      }
      destination.save();
    }
  } finally {
    process.off('exit', finish);
    finish();
  }
}
