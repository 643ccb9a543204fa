// Names the people in an overlap, in the order in which they began.

import { mean } from '../dsp/arrays.ts';
import { type FrameRange, framesIn, SPEAKING } from './frames.ts';
import { lengthOf, spansBySpeaker, spansNear, union } from './spans.ts';
import type { Span, Turn } from './types.ts';

/** Seconds of activity before an overlap that are needed to tell who had the floor. */
export const FLOOR_SECONDS = 1;
/** A pause shorter than this does not give up the floor. */
const PAUSE_SECONDS = 0.3;
/** How far from an overlap a diarized turn may lie and still supply its second voice. */
const REACH_SECONDS = 5;
/** The part of an overlap that a third voice must take up to be named. */
const THIRD_VOICE_SHARE = 0.25;

export const meanOver = (track: Float32Array, { from, to }: FrameRange): number =>
  to > from ? mean(track.subarray(from, to)) : 0;

/** The two most active of a detector's enrolled voices. The one that was more active just before comes first. */
export function voicesIn(run: FrameRange, activity: readonly Float32Array[], step: number): number[] {
  const before = { from: Math.max(0, run.from - framesIn(FLOOR_SECONDS, step)), to: run.from };
  return activity
    .map((track, voice) => ({ voice, during: meanOver(track, run), earlier: meanOver(track, before) }))
    .sort((a, b) => b.during - a.during)
    .slice(0, 2)
    .sort((a, b) => b.earlier - a.earlier)
    .map(({ voice }) => voice);
}

/** The channels whose talkers speak during `run`. */
export function channelsIn(run: FrameRange, activity: readonly Float32Array[], step: number): number[] {
  const earliest = Math.max(0, run.from - framesIn(FLOOR_SECONDS, step));
  const pause = framesIn(PAUSE_SECONDS, step);
  const talkers = activity.flatMap((track, channel) => {
    const offset = track.subarray(run.from, run.to).findIndex((score) => score >= SPEAKING);
    if (offset < 0) return [];
    let began = run.from + offset;
    for (let frame = began - 1; frame >= earliest && began - frame <= pause; frame--) {
      if (track[frame] >= SPEAKING) began = frame;
    }
    return [{ channel, began }];
  });
  return talkers.sort((a, b) => a.began - b.began).map(({ channel }) => channel);
}

/**
 * Looks up the speakers of a span in a diarization. Many diarizers allow one speaker at a time, so where they give a
 * single voice the second is the one that speaks nearest in time.
 */
export function diarizedSpeakers(turns: readonly Turn[]): (span: Span) => string[] {
  const tracks = [...spansBySpeaker(turns)].map(([speaker, spans]) => ({
    speaker,
    spans: union(spans, PAUSE_SECONDS),
  }));
  return (span) => {
    const reach = { start: span.start - REACH_SECONDS, end: span.end + REACH_SECONDS };
    const candidates = tracks.flatMap(({ speaker, spans }) => {
      const near = spansNear(spans, reach);
      // The time in common, or minus the distance where there is none.
      const shared = near.map(({ start, end }) => Math.min(end, span.end) - Math.max(start, span.start));
      const presence = Math.max(...shared);
      if (presence < -REACH_SECONDS) return [];
      // Somebody who is not speaking by the diarization did not hold the floor.
      return [{ speaker, presence, began: presence > 0 ? near[shared.indexOf(presence)].start : Infinity }];
    });
    return candidates
      .sort((a, b) => b.presence - a.presence)
      .filter(({ presence }, rank) => rank < 2 || presence >= THIRD_VOICE_SHARE * lengthOf(span))
      .sort((a, b) => a.began - b.began || 0)
      .map(({ speaker }) => speaker);
  };
}
