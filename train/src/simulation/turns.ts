// Who speaks when in an example: a list of turns for each speaker, in seconds from the example's start.
import type { Random } from '../../../src/random.ts';
import { coveredBy, intersect, lengthOf, subtract, totalSeconds } from '../../../src/timeline/spans.ts';
import type { Span } from '../../../src/timeline/types.ts';
import type { SimulationSettings } from './settings.ts';
import { EXAMPLE_SECONDS } from './timing.ts';

export type Pattern = Span[][];

/** Turns shorter than this are mostly a listener's "yeah" or "mm-hm". */
export const SHORT_TURN_SECONDS = 0.8;
/** Examples begin in mid-conversation, not with everybody's first word. */
const LEAD_IN = 0.5;

export function drawPattern(meetings: readonly Pattern[], random: Random, settings: SimulationSettings): Pattern {
  let draw = random.uniform();
  const falls = (share: number) => {
    draw -= share;
    return draw < 0;
  };
  if (falls(settings.nobody)) return [];
  if (falls(settings.monologue)) return [bursts(random, 10, 1)];
  if (falls(settings.quickExchange)) return quickExchange(random);
  if (falls(settings.argument)) return [bursts(random, 8, 1), bursts(random, 4, 4)];
  return meetingWindow(meetings, random);
}

/** A stretch of a real meeting, more likely the more overlap it has, and a little faster or slower. */
function meetingWindow(meetings: readonly Pattern[], random: Random): Pattern {
  const pace = random.logUniform(0.85, 1.15);
  const seconds = (EXAMPLE_SECONDS + LEAD_IN) * pace;
  for (;;) {
    const meeting = random.pick(meetings);
    const start = random.pick(random.pick(meeting)).start - random.uniform(0, seconds);
    const window = [{ start, end: start + seconds }];
    const near = (turn: Span) => turn.end > start && turn.start < start + seconds;
    const tracks = meeting.map((turns) => intersect(turns.filter(near), window)).filter((turns) => turns.length > 0);
    if (!random.chance(0.4 + (3 * totalSeconds(coveredBy(tracks, 2))) / seconds)) continue;
    const local = (time: number) => (time - start) / pace - LEAD_IN;
    return tracks.map((turns) => turns.map((turn) => ({ start: local(turn.start), end: local(turn.end) })));
  }
}

function bursts(random: Random, longestTurn: number, longestPause: number): Span[] {
  const turns: Span[] = [];
  for (let start = random.uniform(-LEAD_IN, longestPause); start < EXAMPLE_SECONDS; ) {
    const end = start + random.uniform(0.5, longestTurn);
    turns.push({ start, end });
    start = end + random.uniform(0.1, longestPause);
  }
  return turns;
}

/** Speakers follow each other closely, as in an edited broadcast. */
function quickExchange(random: Random): Pattern {
  const pattern: Pattern = Array.from({ length: 2 + random.below(2) }, () => []);
  for (let start = -LEAD_IN, speaker = 0; start < EXAMPLE_SECONDS; speaker += 1 + random.below(pattern.length - 1)) {
    const end = start + random.logUniform(0.4, 4);
    pattern[speaker % pattern.length].push({ start, end });
    start = end + random.uniform(0.1, 0.35);
  }
  return pattern;
}

/** A listener's "yeah" often falls in a pause, which a transcript counts as part of the other's turn. */
export function givingWay(pattern: Pattern, random: Random, share: number): Pattern {
  const pauses = pattern.map((turns) =>
    turns
      .filter((turn) => lengthOf(turn) < SHORT_TURN_SECONDS && random.chance(share))
      .map(({ start, end }) => ({ start: start + random.normal(0, 0.15), end: end + random.normal(0, 0.15) })),
  );
  return pattern.map((turns, speaker) => {
    const others = pauses.filter((_, other) => other !== speaker).flat();
    return turns.flatMap((turn) =>
      lengthOf(turn) < SHORT_TURN_SECONDS ? turn : subtract([turn], others).filter((part) => lengthOf(part) > 0.15),
    );
  });
}
