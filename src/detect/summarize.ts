import { turnsOfChannels } from '../channels/talkers.ts';
import { UsageError } from '../errors.ts';
import { doubtsOf, evidenceOf } from '../speakers/evidence.ts';
import type { Analysis } from '../timeline/analysis.ts';
import { findRuns, speakingSpans } from '../timeline/segmenter.ts';
import { describeRuns, roundScore, type SegmentOptions, segmentRules } from '../timeline/segments.ts';
import { byTime, roundTime, spansBySpeaker, totalSeconds, turnsOf, union } from '../timeline/spans.ts';
import { shareOf } from '../timeline/statistics.ts';
import { attribute, completeTurns, countTalkOver } from '../timeline/talk-over.ts';
import type { OverlapResult, Turn } from '../timeline/types.ts';

/** What `summarize` takes. */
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
  const { frames, step, duration, truncated, warning, tracks, start, speakers } = analysis;
  const { diarization, maxOverlap } = options;
  if (maxOverlap !== undefined && !(maxOverlap >= 0 && maxOverlap <= 1)) {
    throw new UsageError('maxOverlap is a share, from 0 to 1');
  }
  const rules = segmentRules(analysis, options);
  const heard = speakingSpans(frames.speech, step, duration);
  const channelTurns = turnsOfChannels(analysis, heard);
  const segments = describeRuns(findRuns(frames, step, rules), analysis);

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
    ...(start ? { start } : {}),
    speechSeconds,
    overlapSeconds,
    overlapShare,
    ...(maxOverlap !== undefined && { verdict: isJudgeable && overlapShare <= maxOverlap ? 'pass' : 'fail' }),
    ...(truncated && { truncated }),
    ...(warning && { warning }),
    ...(tracks && { tracks }),
    channels: channelTurns ? 'separate' : 'mix',
    segments,
    speech,
    ...(options.scores && { scores: { step, values: Array.from(frames.overlap, roundScore) } }),
  };
  if (diarization) return withDiarization(result, diarization);
  if (speakers) {
    const evidence = evidenceOf(speakers, speech);
    const named = attribute(segments, evidence);
    const turns = completeTurns({ ...named, turns: turnsOf(evidence.tracks) });
    return { ...result, ...named, turns, doubts: doubtsOf(analysis, speakers) };
  }
  if (channelTurns) {
    return {
      ...result,
      ...attribute(segments, { tracks: spansBySpeaker(channelTurns), isComplete: true }),
      turns: channelTurns,
    };
  }
  return analysis.talkers?.kind === 'voices' ? { ...result, ...countTalkOver(segments) } : result;
}

/** Names the speakers of a result from a diarizer's turns, in place of any that it had. */
export function withDiarization(result: OverlapResult, turns: readonly Turn[]): OverlapResult {
  return { ...result, ...attribute(result.segments, { tracks: spansBySpeaker(turns) }), turns: turns.toSorted(byTime) };
}
