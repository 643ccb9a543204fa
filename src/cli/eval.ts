import { type Command, Option } from 'commander';
import { addDetectionOptions, tracksOption } from './detection.ts';
import type { EvalFlags } from './eval/run.ts';
import { forceOption, parseNames } from './parsers.ts';

const EXAMPLES = `
Examples:
  overtalk eval corpus/ --speakers auto
  overtalk eval corpus/ --fit-threshold
  overtalk eval debate.wav --reference debate.TextGrid --method pyknogram
  overtalk eval --reference truth.rttm --hypothesis other-system.rttm`;

export function addEvalCommand(program: Command): void {
  const hypothesis = new Option(
    '--hypothesis <path>',
    "score another system's labels, or stored JSON, in place of a method",
  );
  const command = program
    .command('eval')
    .description('score a method, or another system, against labels')
    .argument('[inputs...]', 'recordings or folders')
    .addOption(tracksOption())
    .optionsGroup('Labels:')
    .option('-r, --reference <path>', 'RTTM, TextGrid or Audacity labels, or a folder (default: beside each recording)')
    .option('--uem <path>', 'the time to score, as a file or a folder (default: beside the reference or the recording)')
    .option('--tiers <names>', "the reference's TextGrid tiers to read, such as Ann,Bo", parseNames)
    .addOption(hypothesis)
    .option('--diarization <path>', "name each overlap's speakers from another tool's output, and score the names")
    .optionsGroup('Output:')
    .option('--fit-threshold', 'find the thresholds that suit these labels')
    .addOption(new Option('-f, --format <name>', 'text, unless --out says otherwise').choices(['text', 'json', 'csv']))
    .option('-o, --out <file>', 'write to a file')
    .addOption(forceOption());
  const own = command.options.length;
  addDetectionOptions(command);
  const detection = command.options.slice(own).map((option) => option.attributeName());
  hypothesis.conflicts(['diarization', 'tracks', ...detection.filter((name) => name !== 'jobs')]);
  command.addHelpText('after', EXAMPLES).action(async (inputs: string[], flags: EvalFlags) => {
    const { runEval } = await import('./eval/run.ts');
    await runEval(inputs, flags);
  });
}
