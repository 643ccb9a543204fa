import type { Analysis } from '../timeline/analysis.ts';
import { speakingSpans } from '../timeline/segmenter.ts';
import { byTime, totalSeconds, union } from '../timeline/spans.ts';
import type { Span, Turn } from '../timeline/types.ts';

/** A channel has a talker, and not just a stray sound, once it has this many seconds or this share of the speech. */
const TALKER_SECONDS = 1;
const TALKER_SHARE = 0.02;

/** Each channel's turns, if the channels are one talker each: two have talkers, and they explain most of the speech. */
export function turnsOfChannels({ talkers, frames, step, duration }: Analysis, speech: Span[]): Turn[] | undefined {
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
