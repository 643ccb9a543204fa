import { extname } from 'node:path';
import { refuseToOverwrite, writeAtomically } from '../../batch/atomic.ts';
import { UsageError } from '../../errors.ts';
import { pictureSvg } from '../../report/plot/figure.tsx';
import { takePicture } from '../../report/plot/picture.ts';
import { type DetectionFlags, settingsOf } from '../detection.ts';
import { ProgressBar } from '../progress.ts';

export interface PlotFlags extends DetectionFlags {
  out: string;
  start?: number;
  end?: number;
}

export async function runPlot(path: string, flags: PlotFlags): Promise<void> {
  const { out, start, end, model = '', bases = '' } = flags;
  if (extname(out).toLowerCase() !== '.svg') throw new UsageError(`${out}: the picture's name must end in .svg`);
  refuseToOverwrite([out], [path, model, bases]);
  const bar = new ProgressBar('Drawing');
  try {
    const picture = await takePicture(path, {
      ...settingsOf(flags),
      start,
      end,
      onProgress: (done) => bar.update(done),
    });
    writeAtomically(out, pictureSvg(picture));
  } finally {
    bar.clear();
  }
}
