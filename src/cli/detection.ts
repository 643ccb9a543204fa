// What the commands that run a detector share: their options, and a run with a progress bar and error lines.
import { type Command, Option } from 'commander';
import type { CorpusOptions, RecordingOutcome, ResumeOptions } from '../batch/detect-many.ts';
import type { Source } from '../batch/find/recordings.ts';
import type { DetectionSettings } from '../batch/task.ts';
import { CHANNEL_MODES, DEFAULT_MIN_DURATION, DEFAULT_MIN_GAP } from '../defaults.ts';
import { DEFAULT_METHOD, METHODS } from '../detect/methods.ts';
import { UsageError } from '../errors.ts';
import { warningOf } from '../labels/format.ts';
import { reportFailedRecording, warn } from './failure.ts';
import { parseCount, parseNames, parseSeconds, parseThreshold } from './parsers.ts';
import { ProgressBar } from './progress.ts';

export interface DetectionFlags extends DetectionSettings {
  model?: string;
  bases?: string;
  voices?: string;
  tracks?: boolean;
  jobs?: number;
}

export function addDetectionOptions(command: Command, { threads = true } = {}): Command {
  return command
    .optionsGroup('Detection:')
    .addOption(new Option('-m, --method <name>', 'the detector').choices(Object.keys(METHODS)).default(DEFAULT_METHOD))
    .option('--model <name|file>', 'for neural: a bundled model, or weights from the trainer')
    .option('--bases <file>', 'for the CNMF methods: speakers from `overtalk enroll`')
    .option('-t, --threshold <p>', 'the score that counts as overlap: 0 to 1, "precision" or "recall"', parseThreshold)
    .option('--min-duration <seconds>', 'drop shorter overlaps', parseSeconds, DEFAULT_MIN_DURATION)
    .option('--min-gap <seconds>', 'join overlaps that are closer', parseSeconds, DEFAULT_MIN_GAP)
    .addOption(
      new Option('--channels <mode>', 'a mix, or one talker per channel').choices(CHANNEL_MODES).default('auto'),
    )
    .option('--channel-names <names>', 'the talkers on separate channels, such as agent,caller', parseNames)
    .option('--track <n>', "hear only this one of a file's audio tracks, from 1", parseCount)
    .option('--speakers <count>', 'find who speaks when: how many people, such as 3, 2-4 or auto')
    .option('--voices <folder>', 'name people from a sample of each: a file or a sub-folder per person')
    .addOption(new Option('-j, --jobs <n>', 'threads (default: one per core)').argParser(parseCount).hideHelp(!threads))
    .optionsGroup('Options:');
}

export const tracksOption = (): Option =>
  new Option(
    '--tracks',
    'one file per person: the files named are a conversation, and so are those of each folder',
  ).conflicts('track');

const SETTINGS = [
  'method',
  'model',
  'bases',
  'threshold',
  'minDuration',
  'minGap',
  'channels',
  'channelNames',
  'track',
  'speakers',
  'voices',
  'scores',
  'maxOverlap',
  'raw',
  'start',
  'end',
] as const satisfies (keyof DetectionSettings)[];

/** The flags that decide a result, without a command's others. */
export function settingsOf(flags: DetectionFlags): DetectionSettings {
  if (flags.tracks && flags.channels === 'mix') throw new UsageError('--tracks does not go with --channels mix');
  return Object.fromEntries(SETTINGS.map((name) => [name, flags[name]]));
}

/** Many recordings on all cores, with a progress bar. Each outcome is yielded after `reportOutcome` has seen it. */
export async function* detectRecordings(
  recordings: readonly (Source | string)[] | AsyncIterable<Source>,
  flags: DetectionFlags,
  options: Pick<CorpusOptions & ResumeOptions, 'diarizationOf' | 'journal'> = {},
): AsyncGenerator<RecordingOutcome> {
  const { detectSources } = await import('../batch/detect-many.ts');
  const sources =
    Symbol.asyncIterator in recordings
      ? recordings
      : recordings.map((each) => (typeof each === 'string' ? { path: each } : each));
  const bar = new ProgressBar('Listening');
  const outcomes = detectSources(sources, settingsOf(flags), {
    ...options,
    jobs: flags.jobs,
    onProgress: (fraction) => bar.update(fraction),
    onResume: reportResuming,
  });
  try {
    for await (const outcome of outcomes) {
      reportOutcome(outcome, flags);
      yield outcome;
    }
  } finally {
    bar.clear();
  }
}

export const reportResuming = (done: number, total: number): void =>
  warn(`resuming: ${done} of ${total} recordings are done already`);

/** Says on standard error, which every format has, what was not heard as asked. A failure sets the exit status too. */
export function reportOutcome(outcome: RecordingOutcome, { channelNames }: DetectionFlags = {}): void {
  if ('error' in outcome) {
    reportFailedRecording(outcome);
    return;
  }
  const { file, channels } = outcome;
  const warning = warningOf(outcome);
  if (warning) warn(`${file}: ${warning}`);
  if (channelNames && channels === 'mix') warn(`${file}: heard as a mix, so --channel-names names nobody in it`);
}
