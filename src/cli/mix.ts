import type { Command } from 'commander';
import { forceOption, parseNumber } from './parsers.ts';

export function addMixCommand(program: Command): void {
  program
    .command('mix')
    .description('mix two talkers into one recording, and label it')
    .argument('<a>', 'the first talker')
    .argument('<b>', 'the second talker')
    .option('--sir <db>', "how far the first talker's speech lies above the second's", parseNumber, 0)
    .requiredOption('-o, --out <file>', 'the WAV file; the RTTM is written beside it')
    .addOption(forceOption())
    .action(async (first: string, second: string, flags: { sir: number; out: string; force?: boolean }) => {
      const { writeMixture } = await import('../paper/mixing/write-mixture.ts');
      await writeMixture([first, second], flags);
    });
}
