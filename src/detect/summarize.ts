import { turnsOfChannels } from '../channels/talkers.ts';
import { UsageError } from '../errors.ts';
import type { Analysis } from '../timeline/analysis.ts';
import { findRuns, speakingSpans } from '../timeline/segmenter.ts';
import { describeRuns, roundScore, type SegmentOptions, segmentRules } from '../timeline/segments.ts';
import { byTime, roundTime, totalSeconds, union } from '../timeline/spans.ts';
import { diarizedSpeakers } from '../timeline/speakers.ts';
import { shareOf } from '../timeline/statistics.ts';
import { talkOver } from '../timeline/talk-over.ts';
import type { OverlapResult, Turn } from '../timeline/types.ts';

export interface SummaryOptions extends SegmentOptions {
  /** Include every frame's score. */
  scores?: boolean;
  /** Who speaks when, from a diarizer. Each segment then names its speakers. */
  diarization?: readonly Turn[];
  /** The largest `overlapShare` that passes. The result then has a `verdict`. */
  maxOverlap?: number;
}

/** Turns frame scores into a result. It takes milliseconds, so call it again to try another threshold. */
export function summarize(analysis: Analysis, options: SummaryOptions = {}): OverlapResult {
  const { frames, step, duration, truncated, warning, tracks } = analysis;
  const { diarization, maxOverlap } = options;
  if (maxOverlap !== undefined && !(maxOverlap >= 0 && maxOverlap <= 1)) {
    throw new UsageError('maxOverlap is a share, from 0 to 1');
  }
  const rules = segmentRules(analysis, options);
  const heard = speakingSpans(frames.speech, step, duration);
  const channelTurns = turnsOfChannels(analysis, heard);
  const talkers = channelTurns || analysis.talkers?.kind === 'voices' ? analysis.talkers : undefined;

  const segments = describeRuns(findRuns(frames, step, rules), { ...analysis, talkers });

  // A gap that was closed inside an overlap counts as speech too.
  const speech = union([...heard, ...segments]);
  const speechSeconds = roundTime(totalSeconds(speech));
  const overlapSeconds = roundTime(totalSeconds(segments));
  const overlapShare = roundScore(shareOf(overlapSeconds, speechSeconds));
  const isJudgeable = speechSeconds > 0 && !truncated && !warning;
  const result: OverlapResult = {
    version: 1,
    file: analysis.file,
    method: analysis.method,
    threshold: rules.threshold,
    duration: roundTime(duration),
    speechSeconds,
    overlapSeconds,
    overlapShare,
    ...(maxOverlap !== undefined && { verdict: isJudgeable && overlapShare <= maxOverlap ? 'pass' : 'fail' }),
    ...(truncated && { truncated }),
    ...(warning && { warning }),
    ...(tracks && { tracks }),
    channels: channelTurns ? 'separate' : 'mix',
    ...(talkers && { talkOver: talkOver(segments, channelTurns) }),
    segments,
    speech,
    ...(channelTurns && { turns: channelTurns }),
    ...(options.scores && { scores: { step, values: Array.from(frames.overlap, roundScore) } }),
  };
  return diarization ? withDiarization(result, diarization) : result;
}

/** Names the speakers of a result from a diarizer's turns, in place of any that it had. */
export function withDiarization(result: OverlapResult, turns: readonly Turn[]): OverlapResult {
  const speakersOf = diarizedSpeakers(turns);
  const segments = result.segments.map((segment) => ({ ...segment, speakers: speakersOf(segment) }));
  return { ...result, segments, talkOver: talkOver(segments, turns), turns: turns.toSorted(byTime) };
}
