import { type Command, InvalidArgumentError, Option } from 'commander';
import { CONTENDERS, type Contender, DEFAULT_DESIGN } from '../paper/experiment/design.ts';
import type { ExperimentFlags } from './experiment/run.ts';
import { forceOption, parseCount, parseWhole, rangeParser } from './parsers.ts';

const MAX_TRIALS = 100_000;

export function addExperimentCommand(program: Command): void {
  const { trials, seed, sirs, lengths, enrollSeconds } = DEFAULT_DESIGN;
  const list = (flags: string, description: string, parse: (text: string) => number, defaults: readonly number[]) =>
    new Option(flags, description)
      .argParser((text) => [...new Set(text.split(',').map(parse))].sort((a, b) => a - b))
      .default(defaults, defaults.join());
  program
    .command('experiment')
    .description('compare the methods on mixed speech, as the paper does')
    .argument('<folder>', 'with a sub-folder of recordings for each speaker')
    .addOption(new Option('-f, --format <name>', '(default: by --out, or text)').choices(['text', 'json', 'svg']))
    .option('-o, --out <path>', 'a folder for the results and the figures, or a .txt, .json or .svg file')
    .addOption(forceOption())
    .option('-m, --methods <names>', `some of ${CONTENDERS.join(', ')}`, parseMethods)
    .option('--model <name|file>', 'for neural: a bundled model, or weights from the trainer')
    .option(
      '--trials <n>',
      'of one talker, and as many of two in each condition',
      rangeParser(2, MAX_TRIALS, parseCount),
      trials,
    )
    .addOption(list('--sirs <list>', 'signal-to-interference ratios in dB', rangeParser(-60, 60), sirs))
    .addOption(list('--lengths <list>', 'lengths of a trial in seconds', rangeParser(0.25, 30), lengths))
    .option('--enroll-seconds <n>', 'the speech a speaker that CNMF learns from', parseCount, enrollSeconds)
    .option('--seed <n>', 'the same seed gives the same trials', parseWhole, seed)
    .option('-j, --jobs <n>', 'threads (default: one per core)', parseCount)
    .action(async (folder: string, flags: ExperimentFlags) => {
      const { runExperimentCommand } = await import('./experiment/run.ts');
      await runExperimentCommand(folder, flags);
    });
}

function parseMethods(text: string): Contender[] {
  const names = text.split(',').map((name) => name.trim().toLowerCase());
  const methods = CONTENDERS.filter((method) => names.includes(method));
  if (methods.length < new Set(names).size) throw new InvalidArgumentError(`Choose from ${CONTENDERS.join(', ')}.`);
  return methods;
}
