import type { Analysis } from './analysis.ts';
import { findRuns, speakingSpans } from './segmenter.ts';
import { describeRuns, roundScore, type SegmentOptions, segmentRules } from './segments.ts';
import { byTime, roundTime, totalSeconds, union } from './spans.ts';
import { diarizedSpeakers } from './speakers.ts';
import { shareOf } from './statistics.ts';
import { talkOver } from './talk-over.ts';
import type { OverlapResult, Span, Turn } from './types.ts';

/** A channel has a talker, and not just a stray sound, once it has this many seconds or this share of the speech. */
const TALKER_SECONDS = 1;
const TALKER_SHARE = 0.02;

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
  const { frames, step, duration } = analysis;
  const { diarization, maxOverlap } = options;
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
  const result: OverlapResult = {
    version: 1,
    file: analysis.file,
    method: analysis.method,
    threshold: rules.threshold,
    duration: roundTime(duration),
    speechSeconds,
    overlapSeconds,
    overlapShare,
    ...(maxOverlap !== undefined && { verdict: overlapShare <= maxOverlap ? 'pass' : 'fail' }),
    ...(analysis.truncated && { truncated: true }),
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

/** Each channel's turns, if the channels are one talker each: two have talkers, and they explain most of the speech. */
function turnsOfChannels({ talkers, frames, step, duration }: Analysis, speech: Span[]): Turn[] | undefined {
  if (!talkers || talkers.kind === 'voices') return undefined;
  const tracks = talkers.names.map((speaker, channel) =>
    speakingSpans(frames.activity?.[channel] ?? new Float32Array(), step, duration).map((span) => ({
      ...span,
      speaker,
    })),
  );
  const turns = tracks.flat().sort(byTime);
  const least = Math.min(TALKER_SECONDS, TALKER_SHARE * totalSeconds(speech));
  const inUse = tracks.filter((track) => totalSeconds(track) > least).length;
  const isSeparate = inUse >= 2 && totalSeconds(union(turns)) >= totalSeconds(speech) / 2;
  return isSeparate || talkers.kind === 'channels' ? turns : undefined;
}
