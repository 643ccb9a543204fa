import { openAudio } from '../../audio/open.ts';
import { monoBlocks } from '../../channels/mono.ts';
import { PREFERRED_RATE } from '../../defaults.ts';
import { analyzeRecording, type DetectOptions, type Progress } from '../../detect/analyze.ts';
import { summarize } from '../../detect/summarize.ts';
import { splitRows } from '../../dsp/arrays.ts';
import { HopBuffer } from '../../dsp/hops.ts';
import { InputError, UsageError } from '../../errors.ts';
import { framesIn } from '../../timeline/frames.ts';
import { intersect } from '../../timeline/spans.ts';
import type { Span } from '../../timeline/types.ts';
import { ColumnPool, type Columns } from './columns.ts';
import { type ImageKind, type TimeFrequencyImage, TimeFrequencyPainter } from './time-frequency.ts';

const MAX_COLUMNS = 2000;
const { sampleRate: RATE } = TimeFrequencyPainter;
const ENVELOPE_SAMPLES = 8;
/** Seconds that the detector hears on each side of a stretch, so that it scores it as in the whole recording. */
const CONTEXT = 30;

/** What is drawn of a stretch of a recording. Columns count from its start. */
export interface Picture extends Span, Record<ImageKind, TimeFrequencyImage> {
  readonly file: string;
  /** How far the samples reach above and below 0. */
  readonly waveform: Columns;
  readonly method: string;
  readonly threshold: number;
  readonly scores: Columns;
  readonly overlaps: readonly Span[];
}

export interface PictureOptions extends Omit<DetectOptions, 'onProgress' | 'start' | 'end'>, Partial<Span> {
  onProgress?(fraction: number): void;
}

/** Reads the recording twice, once to score it and once to draw it, in memory that hardly grows with its length. */
export async function takePicture(
  path: string,
  { start = 0, end, onProgress, ...options }: PictureOptions,
): Promise<Picture> {
  if (end !== undefined && end <= start) throw new UsageError('the end must come after the start');
  const reporter =
    (pass: number) =>
    ({ seconds, duration }: Progress) =>
      duration && onProgress?.((pass + seconds / duration) / 2);

  const heardFrom = Math.max(0, Math.floor(start) - CONTEXT);
  const heard = await openAudio(path, { start: heardFrom, end: end && end + CONTEXT, preferredRate: PREFERRED_RATE });
  const analysis = await analyzeRecording(heard, { ...options, onProgress: reporter(0) });
  const shown = { start, end: Math.min(end ?? Infinity, heardFrom + analysis.duration) };
  if (shown.end <= start || analysis.duration === 0) throw new InputError(path, `there is no audio from ${start} s on`);

  const { method, threshold, segments } = summarize(analysis, options);
  const scores = new ColumnPool(MAX_COLUMNS, analysis.step, 'max');
  const [from, to] = [shown.start, shown.end].map((time) => framesIn(time - heardFrom, analysis.step));
  for (const score of analysis.frames.overlap.subarray(from, to)) scores.push([[score]]);
  const overlaps = segments.map((segment) => ({ start: heardFrom + segment.start, end: heardFrom + segment.end }));
  return {
    file: path,
    ...shown,
    ...(await paint(path, shown, reporter(1))),
    method,
    threshold,
    scores: scores.result,
    overlaps: intersect(overlaps, [shown]),
  };
}

async function paint(path: string, { start, end }: Span, onProgress: (progress: Progress) => void) {
  const [spectrogram, pyknogram] = (['spectrogram', 'pyknogram'] as const).map(
    (kind) => new TimeFrequencyPainter(kind, MAX_COLUMNS),
  );
  const waveform = new ColumnPool(MAX_COLUMNS, ENVELOPE_SAMPLES / RATE, 'max');
  const hops = new HopBuffer(ENVELOPE_SAMPLES);
  let samples = 0;
  for await (const block of monoBlocks(await openAudio(path, { start, end, preferredRate: RATE }), RATE)) {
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
