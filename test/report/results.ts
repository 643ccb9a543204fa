import { countTalkOver } from '../../src/timeline/talk-over.ts';

/** A result from [start, end, ...speakers] rows, with speech throughout unless told otherwise. */
export function resultOf(file, duration, overlaps, speech = [[0, duration]]) {
  const total = (spans) => spans.reduce((sum, [start, end]) => sum + end - start, 0);
  const segments = overlaps.map(([start, end, ...speakers]) => ({ start, end, score: 0.9, speakers }));
  return {
    version: 1,
    file,
    method: 'neural',
    threshold: 0.5,
    channels: 'mix',
    duration,
    speechSeconds: total(speech),
    overlapSeconds: total(overlaps),
    overlapShare: total(overlaps) / (total(speech) || 1),
    talkOver: countTalkOver(segments).talkOver,
    segments,
    speech: speech.map(([start, end]) => ({ start, end })),
  };
}

/** The files that a report offers, by name. */
export const exportsOf = (html) =>
  Object.fromEntries(
    [...html.matchAll(/href="data:[^,"]+,([^"]*)" download="([^"]+)"/g)].map(([, data, name]) => [
      name,
      decodeURIComponent(data),
    ]),
  );
