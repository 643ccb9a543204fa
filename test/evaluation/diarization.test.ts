import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readTextFile } from '../../src/batch/text-file.ts';
import { DiarizationEvaluation } from '../../src/evaluation/diarization.ts';
import { readRttm } from '../../src/labels/rttm.ts';
import { readUem } from '../../src/labels/uem.ts';

/** A line for each speaker, and a character for each second. */
const drawn = (lines) =>
  Object.entries(lines).flatMap(([speaker, line]) =>
    [...line.matchAll(/#+/g)].map(({ 0: run, index }) => ({ start: index, end: index + run.length, speaker })),
  );
const near = (values) =>
  Object.fromEntries(Object.entries(values).map(([key, value]) => [key, expect.closeTo(value, 9)]));
const score = (truth, turns, segments) =>
  new DiarizationEvaluation().add({ turns: truth }, { duration: 100, turns, segments }).metrics();

// The expected values are from pyannote.metrics 3.2.1: DiarizationErrorRate(collar=0), on Annotation.support().
test('agrees with pyannote.metrics, for each file and pooled', () => {
  const read = (name) => readTextFile(join(import.meta.dirname, 'fixtures', name));
  const [references, hypotheses] = ['reference.rttm', 'hypothesis.rttm'].map((name) => readRttm(read(name)));
  const evaluations = [...readUem(read('reference.uem'))].map(([id, scored]) =>
    new DiarizationEvaluation().add({ turns: references.get(id), scored }, { duration: 40, turns: hypotheses.get(id) }),
  );
  expect(evaluations.map((evaluation) => evaluation.metrics())).toMatchObject([
    near({ der: 0.1794106677, speakerSeconds: 21.448 }),
    near({ der: 0.1501898734, speakerSeconds: 31.6 }),
  ]);
  expect(evaluations.reduce((sum, each) => sum.merge(each), new DiarizationEvaluation()).metrics()).toMatchObject({
    ...near({ der: 0.1620042226, miss: 1.538 / 53.048, falseAlarm: 6.095 / 53.048, confusion: 0.961 / 53.048 }),
    referenceSpeakers: 6,
    detectedSpeakers: 8,
    countAccuracy: 0,
  });
});

test('the mapping is the best, not the greedy one', () => {
  const truth = drawn({ A: '#########    ', B: '         ####' });
  const found = drawn({ x: '#####    ####', y: '     ####    ' });
  expect(score(truth, found)).toMatchObject(near({ der: 5 / 13, confusion: 5 / 13, countAccuracy: 1 }));
});

test("confusion of a single speaker leaves out overlap, and speech that wasn't heard", () => {
  const truth = drawn({ A: '########    ', B: '      ######' });
  const found = drawn({ x: '  #######   ', y: '         ###' });
  expect(score(truth, found)).toMatchObject(near({ singleSpeakerConfusion: 1 / 8, miss: 4 / 14, confusion: 1 / 14 }));
});

test('pairs are scored on the overlap that was found, with and without guesses', () => {
  const truth = drawn({ A: '##########          ', B: '  ##   #######      ', C: '            ########' });
  const segments = [
    { start: 1, end: 4, speakers: ['A', 'B'] },
    { start: 7, end: 10, speakers: ['A', 'C'], guessed: ['C'] },
    { start: 13, end: 14, speakers: ['C', 'B'], guessed: ['B'] },
  ];
  expect(score(truth, truth, segments)).toMatchObject(
    near({ foundSeconds: 6, pairAccuracy: 3 / 6, unguessedSeconds: 2, unguessedPairAccuracy: 1 }),
  );
});

test('any diarization is right by itself, whatever its names', () => {
  const turn = fc.tuple(fc.nat(80), fc.integer({ min: 1, max: 9 }), fc.constantFrom(...'ABCD'));
  const property = fc.property(fc.array(turn, { minLength: 1 }), (rows) => {
    const turnsOf = (prefix) =>
      rows.map(([start, length, name]) => ({ start, end: start + length, speaker: prefix + name }));
    expect(score(turnsOf(''), turnsOf('other '))).toMatchObject({ der: 0, countAccuracy: 1 });
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test('direction and type are those that the timing of the reference gives', () => {
  const truth = drawn({
    A: '##########          ##########',
    B: '      ##########              ',
    C: '                        ##    ',
  });
  const segments = [
    { start: 6, end: 10, speakers: ['A', 'B'], type: 'interruption' },
    { start: 24, end: 26, speakers: ['C', 'A'], type: 'interruption' },
  ];
  expect(score(truth, truth, segments)).toMatchObject(
    near({ pairAccuracy: 1, directionAccuracy: 4 / 6, typeAccuracy: 4 / 6 }),
  );
  expect(score(truth, truth)).toMatchObject({ pairAccuracy: 1, directionAccuracy: 1, typeAccuracy: 1 });
});
