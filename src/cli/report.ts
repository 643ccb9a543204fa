import type { Command } from 'commander';
import { DEFAULT_CLIP_MEGABYTES, DEFAULT_TITLE } from '../defaults.ts';
import { addDetectionOptions, tracksOption } from './detection.ts';
import { forceOption, parseMegabytes } from './parsers.ts';
import type { ReportFlags } from './report/run.ts';

const EXAMPLES = `
Examples:
  overtalk report debates/ --voices people/ --out report.html --clips
  overtalk report debates/ --manifest debates.csv --group-by year --out report.html
  overtalk report results.json --out report.html`;

export function addReportCommand(program: Command): void {
  const command = program
    .command('report')
    .description('compare recordings in one self-contained HTML file')
    .argument('<inputs...>', 'recordings, folders, or JSON from `overtalk detect` (- for standard input)')
    .option('-o, --out <file>', 'the HTML file to write (default: standard output, if that is not a terminal)')
    .addOption(forceOption())
    .addOption(tracksOption())
    .option('--title <text>', 'the heading', DEFAULT_TITLE)
    .option('--manifest <file>', 'CSV with a "file" column, and columns to group by')
    .option('--group-by <column>', "the manifest's column that makes the groups")
    .option('--diarization <path>', 'name the speakers from an RTTM file, or a folder of them')
    .option('--clips', 'embed the audio of the most heated moments')
    .option('--clip-limit <MB>', `the most that clips may add (default: ${DEFAULT_CLIP_MEGABYTES})`, parseMegabytes);
  addDetectionOptions(command)
    .addHelpText('after', EXAMPLES)
    .action(async (inputs: string[], flags: ReportFlags) => {
      const { runReport } = await import('./report/run.ts');
      await runReport(inputs, flags, (flag) => command.getOptionValueSource(flag) === 'cli');
    });
}
