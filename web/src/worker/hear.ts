import { openAudio } from '../../../src/audio/open.ts';
import type { AudioStream } from '../../../src/audio/types.ts';
import { PREFERRED_RATE } from '../../../src/defaults.ts';
import { type AnalysisOptions, analyzeRecording } from '../../../src/detect/analyze.ts';
import type { Analysis } from '../../../src/timeline/analysis.ts';
import { PeakMeter, type Peaks } from './peaks.ts';

const PROGRESS_MILLISECONDS = 100;

export type Detection = Pick<AnalysisOptions, 'method' | 'bases' | 'channels'>;

/** What one pass over a recording gives. */
export interface Hearing {
  readonly analysis: Analysis;
  readonly peaks: Peaks;
}

/** `onProgress` gets a fraction, unless the recording does not state its length. */
export async function hear(file: File, detection: Detection, onProgress: (done?: number) => void): Promise<Hearing> {
  const audio = await openAudio(file, { preferredRate: PREFERRED_RATE });
  const meter = new PeakMeter(audio.sampleRate, audio.channelCount);
  let reported = performance.now();
  const analysis = await analyzeRecording(metered(audio, meter), {
    ...detection,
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
  const { name, sampleRate, channelCount, duration, seekable } = audio;
  return {
    name,
    sampleRate,
    channelCount,
    duration,
    seekable,
    get truncated() {
      return audio.truncated;
    },
    async *blocks() {
      for await (const block of audio.blocks()) {
        meter.push(block);
        yield block;
      }
    },
    close: () => audio.close(),
  };
}
