import type { Command } from 'commander';
import { addDetectionOptions } from './detection.ts';
import { parseSeconds } from './parsers.ts';
import type { PlotFlags } from './plot/run.ts';

export function addPlotCommand(program: Command): void {
  const command = program
    .command('plot')
    .description("draw a recording's waveform, spectrogram, Pyknogram and score")
    .argument('<file>', 'the recording')
    .requiredOption('-o, --out <file>', 'the SVG file')
    .option('--start <seconds>', 'where the picture begins', parseSeconds)
    .option('--end <seconds>', 'where it ends', parseSeconds);
  addDetectionOptions(command, { threads: false }).action(async (path: string, flags: PlotFlags) => {
    const { runPlot } = await import('./plot/run.ts');
    await runPlot(path, flags);
  });
}
