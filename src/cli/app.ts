import type { Command } from 'commander';
import { parsePort } from './parsers.ts';

export function addAppCommand(program: Command): void {
  program
    .command('app')
    .description('open the page, which finds overlap inside your browser')
    .option('-p, --port <n>', 'the port on 127.0.0.1 (default: any free one)', parsePort)
    .option('--no-open', 'only print the address')
    .action(async (flags: { port?: number; open: boolean }) => {
      const { runApp } = await import('./app/server.ts');
      await runApp(flags);
    });
}
