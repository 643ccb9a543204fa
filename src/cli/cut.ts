import type { Command } from 'commander';
import { DEFAULT_MAX_PAUSE, DEFAULT_MIN_LENGTH, DEFAULT_PADDING } from '../defaults.ts';
import type { CutFlags } from './cut/run.ts';
import { addDetectionOptions, tracksOption } from './detection.ts';
import { forceOption, parseSeconds, parseShard } from './parsers.ts';

const EXAMPLES = `
Examples:
  overtalk cut corpus/ --out clips/
  overtalk cut corpus/ --speakers auto --max-length 20 --out clips/
  overtalk cut debate.mp3 --out clean.wav`;

export function addCutCommand(program: Command): void {
  const command = program
    .command('cut')
    .description('write the usable speech, with the overlap removed')
    .argument('[inputs...]', 'files or folders')
    .optionsGroup('Input:')
    .option('--list <file>', 'read the inputs from a file, one per line (- for standard input)')
    .option('--shard <i/n>', 'take only part i of n of the inputs', parseShard)
    .addOption(tracksOption())
    .option('--diarization <path>', 'name the speakers from labels or a transcript, or a folder of them')
    .option('--resume', 'pass over recordings whose clips are up to date')
    .optionsGroup('Output:')
    .requiredOption('-o, --out <path>', 'a folder for clips and their manifest, or one .wav file')
    .addOption(forceOption())
    .option('--join', 'write one file for each recording, not clips')
    .option('--own-channel', "write only the speaker's own channel, where each has one")
    .option('--padding <seconds>', 'removed around overlap, and kept around speech', parseSeconds, DEFAULT_PADDING)
    .option('--min-length <seconds>', 'drop shorter clips', parseSeconds, DEFAULT_MIN_LENGTH)
    .option('--max-length <seconds>', 'split longer clips, at pauses', parseSeconds)
    .option('--max-pause <seconds>', 'keep shorter pauses inside a clip', parseSeconds, DEFAULT_MAX_PAUSE);
  addDetectionOptions(command)
    .addHelpText('after', EXAMPLES)
    .action(async (inputs: string[], flags: CutFlags) => {
      const { runCutCommand } = await import('./cut/run.ts');
      await runCutCommand(inputs, flags);
    });
}
