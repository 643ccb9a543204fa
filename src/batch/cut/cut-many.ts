import { rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { SHORTEST_PIECE } from '../../detect/pieces.ts';
import { InputError, UsageError } from '../../errors.ts';
import { groupByKey } from '../../groups.ts';
import type { OverlapResult } from '../../timeline/types.ts';
import { type CutOptions, usableSpans } from '../../timeline/usable.ts';
import { mapOnCores } from '../cores.ts';
import { bytesOf, type CorpusOptions, detectSources } from '../detect-many.ts';
import type { Source } from '../find/recordings.ts';
import { channelNamesOf, type DetectionSettings } from '../task.ts';
import type { Destination, PlannedFile, Stretch } from './destination.ts';
import { type CutOutcome, type CutTask, runCut, splitTask } from './task.ts';

/** Recordings that are heard before their clips are written, which bounds both memory and what a kill can lose. */
const BATCH = { files: 2000, bytesAThread: 2 ** 27 };

export interface CutManyOptions extends CutOptions, CorpusOptions {
  /** Where people have a channel or a track each, write only the speaker's own. */
  ownChannel?: boolean;
  /** Throws for an output that is one of the run's inputs. */
  spareInputs(output: string): void;
}

export interface CutRecording {
  readonly result: OverlapResult;
  readonly spans: readonly Stretch[];
}

interface PlannedRecording extends CutRecording {
  readonly source: Source;
  readonly files: readonly PlannedFile[];
}

/** Cuts on all cores. A recording's files appear together or not at all, and a bad one costs the others nothing. */
export async function* cutMany(
  sources: readonly Source[],
  destination: Destination,
  settings: DetectionSettings,
  options: CutManyOptions,
): AsyncGenerator<CutRecording | Error> {
  const { jobs = availableParallelism(), diarizationOf } = options;
  for (let first = 0, batch: Source[]; first < sources.length; first += batch.length) {
    batch = nextBatch(sources, first, jobs);
    // Listening and writing each count as half of a batch.
    const advance = (halves: number) => options.onProgress?.((first + (halves * batch.length) / 2) / sources.length);

    const planned: PlannedRecording[] = [];
    let heard = 0;
    for await (const result of detectSources(batch, settings, { jobs, diarizationOf, onProgress: advance })) {
      const source = batch[heard++];
      if ('error' in result) {
        yield new InputError(result.file, result.error);
        continue;
      }
      const usable = usableSpans(result, options);
      const isApart = options.ownChannel && result.channels === 'separate';
      const spans = isApart ? withChannels(usable, channelNamesOf(source, settings)) : usable;
      planned.push({ source, result, spans, files: destination.plan(source, spans) });
    }

    let done = 0;
    for await (const failure of writeDrafts(planned, settings, jobs)) {
      const { source, result, spans, files } = planned[done++];
      advance(1 + done / planned.length);
      try {
        if (failure) throw new InputError(failure.input, failure.reason);
        for (const { name } of files) options.spareInputs(name);
        destination.publish(source, files);
      } catch (error) {
        if (!(error instanceof InputError || error instanceof UsageError)) throw error;
        for (const { draft } of files) rmSync(draft, { force: true });
        yield error;
        continue;
      }
      yield { result, spans };
    }
  }
}

function nextBatch(sources: readonly Source[], first: number, jobs: number): Source[] {
  const batch: Source[] = [];
  let bytes = 0;
  for (const source of sources.slice(first, first + BATCH.files)) {
    batch.push(source);
    bytes += bytesOf(source);
    if (batch.length >= jobs && bytes >= jobs * BATCH.bytesAThread) break;
  }
  return batch;
}

function withChannels(spans: readonly Stretch[], names: readonly string[] = []): Stretch[] {
  return spans.map((span) => {
    const { speaker = '' } = span;
    const channel = names.includes(speaker) ? names.indexOf(speaker) : Number(/^channel (\d+)$/.exec(speaker)?.[1]) - 1;
    return channel >= 0 ? { ...span, channel } : span;
  });
}

/** An outcome for each recording, in order. Where there are cores to spare, a long recording is written by several. */
async function* writeDrafts(
  recordings: readonly PlannedRecording[],
  { track }: DetectionSettings,
  jobs: number,
): AsyncGenerator<CutOutcome> {
  const tasks: CutTask[] = [];
  for (const { source, result, files } of recordings) {
    const count = Math.min(jobs / recordings.length, result.duration / SHORTEST_PIECE.usual.seconds, files.length);
    const byChannel = groupByKey(files.map((file) => [String(file.spans[0]?.channel), file]));
    for (const own of files.length > 0 ? byChannel.values() : [[]]) {
      tasks.push(...(await splitTask({ source, track, tracks: result.tracks, files: own }, Math.floor(count))));
    }
  }
  let index = 0;
  let failure: CutOutcome;
  for await (const outcome of mapOnCores(tasks, { name: 'runCut', work: runCut }, { jobs })) {
    failure ??= outcome;
    if (tasks[index].source === tasks[++index]?.source) continue;
    yield failure;
    failure = undefined;
  }
}
