import { filesOf, type Source } from '../../batch/find/recordings.ts';
import { prepareSource } from '../../batch/task.ts';
import { monoBlocks } from '../../channels/mono.ts';
import { analyzeRecording, type DetectOptions, type Progress } from '../../detect/analyze.ts';
import { summarize } from '../../detect/summarize.ts';
import { splitRows } from '../../dsp/arrays.ts';
import { HopBuffer } from '../../dsp/hops.ts';
import { InputError, UsageError } from '../../errors.ts';
import { framesIn } from '../../timeline/frames.ts';
import type { OverlapResult, Span } from '../../timeline/types.ts';
import { openSound, type Sound } from '../sound.ts';
import { ColumnPool, type Columns } from './columns.ts';
import { type ImageKind, type TimeFrequencyImage, TimeFrequencyPainter } from './time-frequency.ts';

const MAX_COLUMNS = 2000;
const { sampleRate: RATE } = TimeFrequencyPainter;
const ENVELOPE_SAMPLES = 8;

/** What is drawn of a stretch of a recording. Columns count from its start. */
export interface Picture extends Span, Record<ImageKind, TimeFrequencyImage> {
  readonly result: OverlapResult;
  /** How far the samples reach above and below 0. */
  readonly waveform: Columns;
  readonly scores: Columns;
}

export interface PictureOptions extends Omit<DetectOptions, 'onProgress' | 'start' | 'end'>, Partial<Span> {
  onProgress?(fraction: number): void;
}

/** Reads the recording twice, once to score it and once to draw it, in memory that hardly grows with its length. */
export async function takePicture(
  source: Source,
  { start = 0, end, onProgress, ...options }: PictureOptions,
): Promise<Picture> {
  if (end !== undefined && end <= start) throw new UsageError('the end must come after the start');
  const reporter =
    (pass: number) =>
    ({ seconds, duration }: Progress) =>
      duration && onProgress?.((pass + seconds / duration) / 2);

  const analysis = await analyzeRecording(
    ...(await prepareSource(source, { ...options, start, end, onProgress: reporter(0) })),
  );
  const shown = { start, end: analysis.duration };
  if (shown.end <= start) throw new InputError(source.path, `there is no audio from ${start} s on`);

  const scores = new ColumnPool(MAX_COLUMNS, analysis.step, 'max');
  for (const score of analysis.frames.overlap.subarray(framesIn(start, analysis.step))) scores.push([[score]]);
  const drawn = await paint({ files: filesOf(source), tracks: analysis.tracks }, shown, reporter(1));
  return { result: summarize(analysis, options), ...shown, ...drawn, scores: scores.result };
}

async function paint(sound: Sound, { start, end }: Span, onProgress: (progress: Progress) => void) {
  const [spectrogram, pyknogram] = (['spectrogram', 'pyknogram'] as const).map(
    (kind) => new TimeFrequencyPainter(kind, MAX_COLUMNS),
  );
  const waveform = new ColumnPool(MAX_COLUMNS, ENVELOPE_SAMPLES / RATE, 'max');
  const hops = new HopBuffer(ENVELOPE_SAMPLES);
  let samples = 0;
  for await (const block of monoBlocks(await openSound(sound, { start, end }), RATE)) {
    spectrogram.push(block);
    pyknogram.push(block);
    waveform.push(splitRows(hops.push(block), ENVELOPE_SAMPLES).map(reachOf));
    samples += block.length;
    onProgress({ seconds: samples / RATE, duration: end - start });
  }
  return { waveform: waveform.result, spectrogram: spectrogram.flush(), pyknogram: pyknogram.flush() };
}

function reachOf(samples: Float32Array): [above: number, below: number] {
  let [above, below] = [-Infinity, -Infinity];
  for (let n = 0; n < samples.length; n++) {
    above = Math.max(above, samples[n]);
    below = Math.max(below, -samples[n]);
  }
  return [above, below];
}
