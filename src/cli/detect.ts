import type { Command } from 'commander';

export function addDetectCommand(program: Command): void {
  program
    .command('detect')
    .description('find overlapped speech in recordings')
    .argument('<inputs...>', 'files or folders')
    .action(async (inputs: string[]) => {
      const { findInputs } = await import('../io/inputs.ts');
      for (const { path } of findInputs(inputs)) console.log(path);
    });
}
