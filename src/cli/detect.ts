import { type Command, InvalidArgumentError, Option } from 'commander';
import { PCM_ENCODINGS } from '../audio/types.ts';
import { REGION_CHOICES } from '../labels/format.ts';
import { FORMAT_NAMES, type FormatName, findFormat } from '../labels/registry.ts';
import type { DetectFlags } from './detect/flags.ts';
import { addDetectionOptions, tracksOption } from './detection.ts';
import { forceOption, parseCount, parseSeconds, parseShard, parseShare } from './parsers.ts';

const EXAMPLES = `
Examples:
  overtalk detect debate.mp3
  overtalk detect call.wav --channel-names agent,caller
  overtalk detect corpus/ --max-overlap 2% --format summary --out verdicts.csv
  arecord -f S16_LE -r 16000 | overtalk detect -`;

export function addDetectCommand(program: Command): void {
  const command = program
    .command('detect')
    .description('find overlapped speech in recordings')
    .argument('[inputs...]', 'files, folders, or - for standard input')
    .optionsGroup('Input:')
    .option('--list <file>', 'read the inputs from a file, one per line (- for standard input)')
    .option('--shard <i/n>', 'take only part i of n of the inputs', parseShard)
    .addOption(tracksOption())
    .option('--start <seconds>', 'listen from here; times still count from the beginning', parseSeconds)
    .option('--end <seconds>', 'listen up to here', parseSeconds)
    .option('--diarization <path>', 'name the speakers from labels or a transcript, or a folder of them')
    .addOption(new Option('--raw <encoding>', 'the input is bare samples; needs --rate').choices(PCM_ENCODINGS))
    .option('--rate <hz>', 'the sample rate of raw input', parseCount)
    .option('--channel-count <n>', 'the number of channels in raw input (default: 1)', parseCount)
    .optionsGroup('Output:')
    .option('-f, --format <name>', `${FORMAT_NAMES.join(', ')} (default: by --out, or text)`, parseFormat)
    .option('-o, --out <path>', 'write to a file, or to a folder with a file per recording')
    .addOption(forceOption())
    .addOption(
      new Option('--regions <kind>', "overlap, one speaker alone, both, or everybody's turns").choices(REGION_CHOICES),
    )
    .option('--frame-rate <fps>', 'for resolve and premiere, such as 25 or 29.97df (default: 24)')
    .option('--start-timecode <hh:mm:ss:ff>', 'for those: where the recording starts on the timeline')
    .option('--scores', "add every frame's score to JSON")
    .option('--max-overlap <share>', 'give each recording a verdict, such as 2% or 0.02', parseShare)
    .option('--live', 'print each segment as it closes')
    .option('--resume', 'keep the journal beside --out, so that later runs do only what is new');
  addDetectionOptions(command)
    .addHelpText('after', EXAMPLES)
    .action(async (inputs: string[], flags: DetectFlags) => {
      const { runDetect } = await import('./detect/run.ts');
      await runDetect(inputs, flags);
    });
}

function parseFormat(text: string): FormatName {
  const format = findFormat(text);
  if (!format) throw new InvalidArgumentError(`Choose from ${FORMAT_NAMES.join(', ')}.`);
  return format;
}
