import fc from 'fast-check';
import { expect, test } from 'vitest';
import { intersect, overlapOfTurns, subtract, union, widen } from '../../src/timeline/spans.ts';

const span = fc.tuple(fc.nat(30), fc.nat(8)).map(([start, length]) => ({ start, end: start + length }));
const spans = fc.array(span, { maxLength: 6 });
const covers = (list, time) => list.some(({ start, end }) => start <= time && time < end);

/** The runs of whole seconds at which `holds`, found one second at a time. */
function spansWhere(holds) {
  const marks = Array.from({ length: 50 }, (_, time) => (holds(time) ? '#' : ' ')).join('');
  return [...marks.matchAll(/#+/g)].map((run) => ({ start: run.index, end: run.index + run[0].length }));
}

test('union, intersection and difference agree with their definitions', () => {
  const property = fc.property(spans, spans, (a, b) => {
    expect(union(a)).toEqual(spansWhere((time) => covers(a, time)));
    expect(intersect(a, b)).toEqual(spansWhere((time) => covers(a, time) && covers(b, time)));
    expect(subtract(a, b)).toEqual(spansWhere((time) => covers(a, time) && !covers(b, time)));
  });
  fc.assert(property, { seed: 1 });
});

test('overlap takes two different speakers', () => {
  const turns = fc.array(
    fc.tuple(span, fc.constantFrom('a', 'b', 'c')).map(([time, speaker]) => ({ ...time, speaker })),
  );
  const property = fc.property(turns, (all) => {
    const speakersAt = (time) => new Set(all.filter((turn) => covers([turn], time)).map(({ speaker }) => speaker));
    expect(overlapOfTurns(all)).toEqual(spansWhere((time) => speakersAt(time).size > 1));
  });
  fc.assert(property, { seed: 2 });
});

test('widened spans merge and stay inside the recording', () => {
  expect(
    widen(
      [
        { start: 0.5, end: 2 },
        { start: 4, end: 5 },
      ],
      1,
      5.5,
    ),
  ).toEqual([{ start: 0, end: 5.5 }]);
});
