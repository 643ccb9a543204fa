import type { Command } from 'commander';
import { addDetectionOptions } from './detection.ts';
import type { FilterFlags } from './filter/run.ts';
import { forceOption, parseCount, parseShard, parseShare } from './parsers.ts';

const EXAMPLES = `
Examples:
  overtalk filter manifest.jsonl --max-overlap 2% --out clean.jsonl
  overtalk filter cuts.jsonl.gz --max-speakers 1 --out clean.jsonl.gz --rejected why.csv
  overtalk filter data/train --max-overlap 0 --out data/train_clean`;

export function addFilterCommand(program: Command): void {
  const command = program
    .command('filter')
    .description('keep the rows of a manifest whose audio passes')
    .argument('<manifest>', 'NeMo, Lhotse cuts, a Kaldi folder, Hugging Face metadata, or a table with a path column')
    .option('--max-overlap <share>', 'the most overlap in a row, such as 2% or 0.02', parseShare)
    .option('--max-speakers <n>', 'the most people in a row', parseCount)
    .option('-o, --out <path>', 'a manifest of the same kind (default: standard output)')
    .option('--rejected <file>', 'list the other rows with their reasons, as CSV or .jsonl')
    .addOption(forceOption())
    .option('--shard <i/n>', 'take only the rows of part i of n of the recordings', parseShard)
    .option('--resume', 'keep the journal beside --out, so that later runs hear only what is new');
  addDetectionOptions(command)
    .addHelpText('after', EXAMPLES)
    .action(async (manifest: string, flags: FilterFlags) => {
      const { runFilter } = await import('./filter/run.ts');
      await runFilter(manifest, flags);
    });
}
