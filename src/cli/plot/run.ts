import { extname } from 'node:path';
import { filesOf, findRecordings } from '../../batch/find/recordings.ts';
import { UsageError } from '../../errors.ts';
import { pictureSvg } from '../../report/plot/figure.tsx';
import { takePicture } from '../../report/plot/picture.ts';
import { type DetectionFlags, reportOutcome, settingsOf } from '../detection.ts';
import { openOutput } from '../output.ts';
import { ProgressBar } from '../progress.ts';

export interface PlotFlags extends DetectionFlags {
  out: string;
  force?: boolean;
  start?: number;
  end?: number;
}

export async function runPlot(paths: readonly string[], flags: PlotFlags): Promise<void> {
  const { out, start, end } = flags;
  if (extname(out).toLowerCase() !== '.svg') throw new UsageError(`${out}: the picture's name must end in .svg`);
  const [source, ...others] = findRecordings(paths, flags);
  if (others.length > 0) throw new UsageError('plot draws one recording, or with --tracks one conversation');
  const output = openOutput(out, { command: 'plot', flags, inputs: filesOf(source), knowsFormat: true });
  const bar = new ProgressBar('Drawing');
  try {
    const picture = await takePicture(source, {
      ...settingsOf(flags),
      start,
      end,
      onProgress: (done) => bar.update(done),
    });
    reportOutcome(picture.result, flags);
    output.write(pictureSvg(picture));
    output.commit();
  } finally {
    bar.clear();
  }
}
