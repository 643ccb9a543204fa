import type { AudioStream } from '../../../src/audio/types.ts';
import { type AnalysisOptions, analyzeRecording } from '../../../src/detect/analyze.ts';
import { distinctNames, stemOf } from '../../../src/labels/names.ts';
import { openSound } from '../../../src/report/sound.ts';
import type { Analysis } from '../../../src/timeline/analysis.ts';
import { PeakMeter, type Peaks } from './peaks.ts';

const PROGRESS_MILLISECONDS = 100;

export interface Detection extends Pick<AnalysisOptions, 'method' | 'bases' | 'channels'> {
  speakers?: number | 'auto';
}

/** What one pass over a recording gives. */
export interface Hearing {
  readonly analysis: Analysis;
  readonly peaks: Peaks;
}

/** Several files are one track per person. `onProgress` gets a fraction, unless the length is not stated. */
export async function hear(
  files: readonly File[],
  detection: Detection,
  onProgress: (done?: number) => void,
): Promise<Hearing> {
  const audio = await openSound({ files });
  const meter = new PeakMeter(audio.sampleRate, audio.channelCount);
  let reported = performance.now();
  const analysis = await analyzeRecording(metered(audio, meter), {
    ...detection,
    ...(files.length > 1 && {
      channels: 'separate',
      channelNames: distinctNames(files.map(({ name }) => stemOf(name))),
    }),
    onProgress({ seconds, duration }) {
      if (performance.now() - reported < PROGRESS_MILLISECONDS) return;
      reported = performance.now();
      onProgress(duration ? Math.min(1, seconds / duration) : undefined);
    },
  });
  return { analysis, peaks: meter.finish() };
}

/** The same audio, shown to the meter on its way, so that it is decoded only once. */
function metered(audio: AudioStream, meter: PeakMeter): AudioStream {
  const blocks = audio.blocks.bind(audio);
  audio.blocks = async function* () {
    for await (const block of blocks()) {
      meter.push(block);
      yield block;
    }
  };
  return audio;
}
