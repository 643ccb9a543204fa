// What the commands that run a detector share: their options, and a run with a progress bar and error lines.
import { type Command, Option } from 'commander';
import type { CorpusOptions, RecordingOutcome } from '../batch/detect-many.ts';
import type { DetectionSettings } from '../batch/task.ts';
import { CHANNEL_MODES, DEFAULT_MIN_DURATION, DEFAULT_MIN_GAP } from '../defaults.ts';
import { DEFAULT_METHOD, METHODS } from '../detect/methods.ts';
import { InputError } from '../errors.ts';
import { reportFailure } from './failure.ts';
import { parseCount, parseNames, parseSeconds, parseThreshold } from './parsers.ts';
import { ProgressBar } from './progress.ts';

export interface DetectionFlags extends DetectionSettings {
  model?: string;
  bases?: string;
  voices?: string;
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
    .addOption(new Option('--channels <mode>', 'a mix, or one talker a channel').choices(CHANNEL_MODES).default('auto'))
    .option('--channel-names <names>', 'the talkers on separate channels, such as agent,caller', parseNames)
    .option('--speakers <count>', 'find who speaks when: how many people, such as 3, 2-4 or auto')
    .option('--voices <folder>', 'name people from a sample of each: a file or a sub-folder per person')
    .addOption(new Option('-j, --jobs <n>', 'threads (default: one a core)').argParser(parseCount).hideHelp(!threads))
    .optionsGroup('Options:');
}

/** The flags that decide a result, without a command's others. */
export function settingsOf(flags: DetectionFlags): DetectionSettings {
  const { method, model, bases, threshold, minDuration, minGap, channels, channelNames, scores, maxOverlap, raw } =
    flags;
  const { speakers, voices } = flags;
  return {
    speakers,
    voices,
    method,
    model,
    bases,
    threshold,
    minDuration,
    minGap,
    channels,
    channelNames,
    scores,
    maxOverlap,
    raw,
  };
}

/** `detectMany` with a progress bar. A file that fails is yielded too, after its error line has set the exit status. */
export async function* detectRecordings(
  paths: readonly string[],
  flags: DetectionFlags,
  options: Pick<CorpusOptions, 'diarizationOf' | 'onResult'> = {},
): AsyncGenerator<RecordingOutcome> {
  const { detectMany } = await import('../batch/detect-many.ts');
  const bar = new ProgressBar('Listening');
  const onProgress = (fraction: number) => bar.update(fraction);
  try {
    for await (const outcome of detectMany(paths, settingsOf(flags), { ...options, jobs: flags.jobs, onProgress })) {
      if ('error' in outcome) reportFailure(new InputError(outcome.file, outcome.error));
      yield outcome;
    }
  } finally {
    bar.clear();
  }
}
