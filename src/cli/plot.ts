import type { Command } from 'commander';
import { addDetectionOptions, tracksOption } from './detection.ts';
import { forceOption, parseSeconds } from './parsers.ts';
import type { PlotFlags } from './plot/run.ts';

export function addPlotCommand(program: Command): void {
  const command = program
    .command('plot')
    .description("draw a recording's waveform, spectrogram, Pyknogram, score and speakers")
    .argument('<files...>', 'the recording or, with --tracks, its tracks or their folder')
    .requiredOption('-o, --out <file>', 'the SVG file')
    .addOption(forceOption())
    .addOption(tracksOption())
    .option('--start <seconds>', 'where the picture begins', parseSeconds)
    .option('--end <seconds>', 'where it ends', parseSeconds);
  addDetectionOptions(command, { threads: false }).action(async (paths: string[], flags: PlotFlags) => {
    const { runPlot } = await import('./plot/run.ts');
    await runPlot(paths, flags);
  });
}
