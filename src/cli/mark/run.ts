import { extname, join, resolve, sep } from 'node:path';
import { isFolder } from '../../batch/find/inputs.ts';
import { type FoundRecording, filesOf, findRecordings, sideFilesOf } from '../../batch/find/recordings.ts';
import { foldersBeside, LabelFinder, TRANSCRIPTS } from '../../batch/label-finder.ts';
import { outputNames } from '../../batch/output-names.ts';
import { refuseToOverwrite } from '../../batch/publish/guard.ts';
import { writeAtomically } from '../../batch/publish/output-file.ts';
import { readTextFile } from '../../batch/text-file.ts';
import { InputError, UsageError } from '../../errors.ts';
import { decodeExactly } from '../../labels/encoding.ts';
import { readTranscript } from '../../labels/labels.ts';
import { stemOf } from '../../labels/names.ts';
import { writeMarks } from '../../labels/transcripts/mark.ts';
import type { Transcript } from '../../labels/transcripts/transcript.ts';
import type { OverlapResult } from '../../timeline/types.ts';
import { type DetectionFlags, detectRecordings } from '../detection.ts';
import { loadDiarization } from '../diarization.ts';
import { reportFailure, warn } from '../failure.ts';
import { openOutput } from '../output.ts';
import { print } from '../progress.ts';

export interface MarkFlags extends DetectionFlags {
  transcript?: string;
  diarization?: string;
  out?: string;
  force?: boolean;
}

/** Whisper hears in windows of 30 s, and may put words anywhere in the last. */
const OVERRUN_SECONDS = 30;

interface Job extends FoundRecording {
  transcript: string;
  kind: Transcript['kind'];
  /** Its place in an output folder. */
  outputName: string;
}

export async function runMark(inputs: readonly string[], given: MarkFlags): Promise<void> {
  const flags = { ...given, out: given.out === '-' ? undefined : given.out };
  const { out, transcript, force } = flags;
  const corpus = findRecordings(inputs, flags);
  const toFolder =
    out !== undefined &&
    (out.endsWith('/') || out.endsWith(sep) || isFolder(out) || (corpus.length > 1 && !extname(out)));
  if (corpus.length > 1 && !toFolder) throw new UsageError('several recordings need a folder for --out');
  if (corpus.length > 1 && transcript && !isFolder(transcript)) {
    throw new UsageError('several recordings need a folder for --transcript, or --tracks if they are one conversation');
  }

  const jobs = findJobs(corpus, transcript);
  if (jobs.length === 0) return;
  const diarization = await loadDiarization(jobs, corpus, flags);
  const read = [...corpus.flatMap(filesOf), ...jobs.map((job) => job.transcript), ...diarization.files];
  const pathOf = ({ outputName }: Job) => join(out ?? '', outputName);
  if (toFolder) refuseToOverwrite(jobs.map(pathOf), [...read, ...sideFilesOf(flags)]);
  const file =
    out && !toFolder
      ? openOutput(out, { command: 'mark', flags, inputs: read, knowsFormat: fitsKind(out, jobs[0]) })
      : undefined;

  let index = 0;
  for await (const outcome of detectRecordings(jobs, flags, { diarizationOf: (path) => diarization.turns.get(path) })) {
    const job = jobs[index++];
    const text = 'error' in outcome ? undefined : attempt(() => mark(job.transcript, outcome, flags));
    if (text === undefined) continue;
    if (toFolder)
      attempt(() =>
        writeAtomically(pathOf(job), text, { author: `mark ${resolve(job.path)}`, force, mayBeEqual: true }),
      );
    else if (!file) await print(text);
    file?.write(text);
    file?.commit();
  }
}

/** Transcripts are read first, so that a faulty one is known before any audio is decoded. They are not kept, to save memory. */
function findJobs(corpus: readonly FoundRecording[], source: string | undefined): Job[] {
  const named = source !== undefined && !isFolder(source) ? source : undefined;
  const paths = corpus.map(({ path }) => path);
  const finder = named ? undefined : new LabelFinder(TRANSCRIPTS, paths, source ?? foldersBeside(corpus));
  const names = outputNames(corpus);
  const jobOf = (recording: FoundRecording, index: number): Job => {
    const transcript = named ?? finder?.fileOf(recording.path);
    if (!transcript) {
      const place = source ? `in ${source}` : 'beside it; name one with --transcript';
      throw new InputError(recording.path, `no ${stemOf(recording.path)}.json, .vtt or .srt ${place}`);
    }
    const { kind } = readTranscript(readTextFile(transcript, decodeExactly), transcript, () => {});
    return { ...recording, transcript, kind, outputName: `${names[index]}.${kind}` };
  };
  return corpus.flatMap((recording, index) => attempt(() => jobOf(recording, index)) ?? []);
}

function fitsKind(out: string, { transcript, kind }: Job): boolean {
  const extension = extname(out).toLowerCase();
  const isOwn = [`.${kind}`, extname(transcript).toLowerCase()].includes(extension);
  if (!isOwn && TRANSCRIPTS.extensions.includes(extension)) {
    throw new UsageError(`${out}: mark writes a transcript back in its own format, which is .${kind}`);
  }
  return isOwn;
}

function mark(file: string, result: OverlapResult, flags: MarkFlags): string {
  const text = readTextFile(file, decodeExactly);
  const transcript = readTranscript(text, file, reportFailure);
  if (transcript.passages.length === 0) warn(`${file}: nothing in it has times, so nothing is marked`);
  const last = transcript.passages.reduce((latest, { start }) => Math.max(latest, start), 0);
  if (last > result.duration + OVERRUN_SECONDS) {
    warn(`${result.file}: ends at ${result.duration} s, but ${file} runs past ${last} s; is it this recording's?`);
  }
  // Speakers that channels gave unasked do not displace the transcript's own.
  const { speakers, voices, diarization, channelNames, tracks, channels } = flags;
  const replaceSpeakers = Boolean(
    speakers || voices || diarization || channelNames || tracks || channels === 'separate',
  );
  return writeMarks(text, transcript, result, { replaceSpeakers });
}

/** A fault in one recording's files costs the others nothing. */
function attempt<Value>(step: () => Value): Value | undefined {
  try {
    return step();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    reportFailure(error);
    return undefined;
  }
}
