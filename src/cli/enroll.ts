import type { Command } from 'commander';
import { CNMF_DEFAULTS } from '../paper/cnmf/bases.ts';
import type { EnrollFlags } from './enroll/run.ts';
import { parseCount, parseNumber } from './parsers.ts';

export function addEnrollCommand(program: Command): void {
  const { count, span, sparsity, iterations } = CNMF_DEFAULTS;
  program
    .command('enroll')
    .description("learn speakers' voices for the CNMF methods")
    .argument('<folder>', 'with a sub-folder of recordings for each speaker')
    .requiredOption('-o, --out <file>', 'the bases; an existing file is extended')
    .option('--count <n>', `bases per speaker (default: ${count})`, parseCount)
    .option('--span <frames>', `the length of a basis, in frames of 10 ms (default: ${span})`, parseCount)
    .option('--sparsity <weight>', `the penalty on activations (default: ${sparsity})`, parseNumber)
    .option('--iterations <n>', `updates an utterance (default: ${iterations})`, parseCount)
    .option('-j, --jobs <n>', 'threads (default: one per core)', parseCount)
    .action(async (folder: string, flags: EnrollFlags) => {
      const { runEnroll } = await import('./enroll/run.ts');
      await runEnroll(folder, flags);
    });
}
