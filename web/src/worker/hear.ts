// Listening to a recording, whole or in pieces that several workers share.
import type { AudioStream } from '../../../src/audio/types.ts';
import { createScorer } from '../../../src/channels/choose.ts';
import { type AnalysisOptions, conclude, hear } from '../../../src/detect/analyze.ts';
import { cropToPiece, joinHearings, type Piece, type Hearing as Scores } from '../../../src/detect/hearing.ts';
import { loadMethod } from '../../../src/detect/methods.ts';
import { planPieces } from '../../../src/detect/pieces.ts';
import { distinctNames, stemOf } from '../../../src/labels/names.ts';
import { openSound } from '../../../src/report/sound.ts';
import type { Analysis } from '../../../src/timeline/analysis.ts';
import { joinPeaks, PeakMeter, type Peaks } from './peaks.ts';

const PROGRESS_MILLISECONDS = 100;

export interface Detection extends Pick<AnalysisOptions, 'method' | 'bases' | 'channels'> {
  speakers?: number | 'auto';
}

/** What one pass over a recording, or over a piece of it, gives. */
export interface Pass {
  readonly scores: Scores;
  readonly peaks: Peaks;
}

/** A whole recording. Where speakers were wanted, its `scores` serve for any other count too. */
export interface Hearing extends Pass {
  readonly analysis: Analysis;
}

/** None where the recording is best left whole. */
export async function plan(files: readonly File[], detection: Detection, workers: number): Promise<Piece[]> {
  if (files.length > 1) return [];
  const audio = await openSound({ files });
  await audio.close();
  return planPieces(audio, workers, await createScorer(await loadMethod(detection), audio, detection));
}

/** Several files are one track per person. `onProgress` gets a fraction, unless the length is not stated. */
export async function listen(
  files: readonly File[],
  detection: Detection,
  piece: Piece | undefined,
  onProgress: (done?: number) => void,
): Promise<Pass> {
  const method = await loadMethod(detection);
  const audio = await openSound({ files }, piece?.heard);
  const meter = new PeakMeter(audio.sampleRate, audio.channelCount);
  const channelNames = distinctNames(files.map(({ name }) => stemOf(name)));
  let reported = performance.now();
  const scores = await hear(metered(audio, meter), method, {
    ...detection,
    ...(files.length > 1 && { channels: 'separate', channelNames }),
    onProgress({ seconds, duration }) {
      if (performance.now() - reported < PROGRESS_MILLISECONDS) return;
      reported = performance.now();
      onProgress(duration ? Math.min(1, seconds / duration) : undefined);
    },
  });
  if (!piece) return { scores, peaks: meter.finish() };
  const { kept, heard } = piece;
  return { scores: cropToPiece(scores, piece), peaks: meter.finish(kept.start - heard.start, kept.end - heard.start) };
}

/** Joins the pieces, and finds the speakers if they are wanted. */
export async function finish(passes: readonly Pass[], detection: Detection): Promise<Hearing> {
  const scores = joinHearings(passes.map((pass) => pass.scores));
  const analysis = detection.speakers ? conclude(await loadMethod(detection), scores) : scores;
  return { analysis, scores, peaks: joinPeaks(passes.map(({ peaks }) => peaks)) };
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
