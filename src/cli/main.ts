#!/usr/bin/env node
// Each command's file declares its options and imports the code that does the work inside its action, with
// `await import(…)`, so that starting one command loads none of the others.
import { constants } from 'node:os';
import { Command, CommanderError } from 'commander';
import packageJson from '../../package.json' with { type: 'json' };
import { restartIfLimited } from '../kernels/address-space.ts';
import { explainSystemError } from '../system-errors.ts';
import { addAppCommand } from './app.ts';
import { addCutCommand } from './cut.ts';
import { addDetectCommand } from './detect.ts';
import { addEnrollCommand } from './enroll.ts';
import { addEvalCommand } from './eval.ts';
import { addExperimentCommand } from './experiment.ts';
import { EXIT_WRONG_USAGE, reportFailure } from './failure.ts';
import { addFilterCommand } from './filter.ts';
import { addMarkCommand } from './mark.ts';
import { addMixCommand } from './mix.ts';
import { addPlotCommand } from './plot.ts';
import { addReportCommand } from './report.ts';

await restartIfLimited();

const program = new Command('overtalk')
  .description('Find where people talk over each other in a recording.')
  .version(packageJson.version)
  .configureOutput({ outputError: (text, write) => write(text.replace(/^error:/, 'overtalk:')) })
  .exitOverride();

addDetectCommand(program);
addCutCommand(program);
addMarkCommand(program);
addFilterCommand(program);
addReportCommand(program);
addEvalCommand(program);
addEnrollCommand(program);
addMixCommand(program);
addExperimentCommand(program);
addPlotCommand(program);
addAppCommand(program);

// The `exit` listeners remove unfinished files. The last one raises the signal again, because a shell's loop stops only
// if its command died of it, and because `exit` itself would wait for a read from a silent pipe.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  process.once(signal, () => {
    // Windows has no signals to die of.
    if (process.platform !== 'win32') process.once('exit', () => process.kill(process.pid, signal));
    process.exit(128 + constants.signals[signal]);
  });
}

program.hook('preAction', async (_, command) => {
  const [inputs] = command.processedArgs;
  if (Array.isArray(inputs) && inputs.some((input) => /[*?]/.test(input))) {
    command.processedArgs[0] = await (await import('../batch/find/wildcards.ts')).expandWildcards(inputs);
  }
  const writesFiles = (command.opts().out ?? '-') !== '-';
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    // A reader such as `head` closes the pipe when it has seen enough. Files that were asked for are still written.
    if (error.code === 'EPIPE' && writesFiles) return;
    if (error.code !== 'EPIPE') reportFailure(explainSystemError('standard output', error));
    process.exit();
  });
});
// Losing the help or a message is no reason to crash, or to lose the results too.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : EXIT_WRONG_USAGE;
  else reportFailure(error);
}
