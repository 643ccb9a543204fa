import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { usableSpans } from '../../src/timeline/usable.ts';

/** A character a second: "-" is one talker and "#" is overlap. */
const runsOf = (picture, pattern) =>
  [...picture.matchAll(pattern)].map((run) => ({ start: run.index, end: run.index + run[0].length }));
const resultOf = (picture) => ({
  duration: picture.length,
  speech: runsOf(picture, /[-#]+/g),
  segments: runsOf(picture, /#+/g),
});

describe('usableSpans', () => {
  it.each([
    [
      'removes overlap',
      { padding: 0, maxPause: 0 },
      '  ----##---  -- ', //
      '  ====  ===  == ',
    ],
    [
      'pads into silence and away from overlap',
      { padding: 1, maxPause: 0 },
      '  ----##---    --', //
      ' ====    ===  ===',
    ],
    [
      'keeps short pauses',
      { padding: 0, maxPause: 2 },
      '--  --   --#-- #', //
      '======   == ==  ',
    ],
    [
      'drops short clips',
      { padding: 0, minLength: 3 },
      '--#---#-', //
      '   ===  ',
    ],
    [
      'keeps no silence between overlaps',
      { padding: 0, maxPause: 9 },
      '--#   #--', //
      '==     ==',
    ],
  ])('%s', (_, options, heard, kept) => {
    expect(usableSpans(resultOf(heard), options)).toEqual(runsOf(kept, /=+/g));
  });

  it('never comes nearer to overlap than the padding, and loses no speech beyond it', () => {
    const picture = fc.string({ unit: fc.constantFrom(' ', '-', '-', '-', '#'), maxLength: 40, size: 'max' });
    const property = fc.property(picture, fc.nat(2), fc.nat(4), (heard, padding, maxPause) => {
      const spans = usableSpans(resultOf(heard), { padding, maxPause, minLength: 0 });
      for (const [second, sound] of [...heard].entries()) {
        const kept = spans.filter(({ start, end }) => start <= second && second < end).length;
        if (heard.slice(Math.max(0, second - padding), second + padding + 1).includes('#')) expect(kept).toBe(0);
        else if (sound === '-') expect(kept).toBe(1);
      }
      expect(spans.every(({ start, end }) => start >= 0 && end <= heard.length)).toBe(true);
    });
    fc.assert(property, { seed: 1 });
  });

  it('refuses a negative setting', () => {
    expect(() => usableSpans(resultOf('-'), { padding: -1 })).toThrow(/padding must be/);
  });
});

it('a long clip is split at its longest pause, and in even parts where it has none', () => {
  const speech = [
    [0, 4],
    [4.3, 7],
    [7.8, 12],
    [20, 45],
  ].map(([start, end]) => ({ start, end }));
  const clips = usableSpans({ speech, segments: [], duration: 45 }, { maxLength: 10, padding: 0 });
  expect(clips.map(({ start, end }) => [start, end])).toEqual([
    [0, 7],
    [7.8, 12],
    [20, 28.333],
    [28.333, 36.667],
    [36.667, 45],
  ]);
});

it('a clip ends where the speaker changes', () => {
  const turns = [
    { speaker: 'a', start: 0, end: 3 },
    { speaker: 'b', start: 3, end: 6 },
  ];
  expect(usableSpans({ speech: [{ start: 0, end: 6 }], segments: [], duration: 6, turns })).toEqual([
    { speaker: 'a', start: 0, end: 2.8 },
    { speaker: 'b', start: 3.2, end: 6 },
  ]);
});
