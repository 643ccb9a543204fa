// Who speaks when, with the shipped networks.
import { cpSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { recordingsIn } from '../../bench/support/references.ts';
import { concatenate } from '../../src/dsp/arrays.ts';
import {
  createOverlapDetector,
  DiarizationEvaluation,
  detectOverlap,
  readMono,
  readRttm,
  summarize,
  usableSpans,
} from '../../src/index.ts';
import { intersect, overlapOfTurns, spansBySpeaker, subtract, totalSeconds } from '../../src/timeline/spans.ts';
import { overtalk, scratchFolder } from '../support/command.ts';
import { dataPath, describeWithData, SAMPLE, SAMPLE_RTTM } from '../support/data.ts';
import { chunksOf } from '../support/signals.ts';
import { writeWav } from '../support/voices.ts';

const RATE = 16000;
const truth = readRttm(readFileSync(SAMPLE_RTTM, 'utf8')).get('conversation');
const sample = await readMono(SAMPLE, RATE);
const audioOf = (samples) => ({ samples, sampleRate: RATE });
const between = (start, end, samples = sample) => samples.slice(start * RATE, end * RATE);
const peopleIn = ({ turns }) => [...spansBySpeaker(turns).keys()];

test('the three people in the sample are found, and both have a turn in each overlap', async () => {
  const result = await detectOverlap(SAMPLE, { speakers: 3 });
  expect(peopleIn(result)).toEqual(['speaker 1', 'speaker 2', 'speaker 3']);
  expect(new DiarizationEvaluation().add({ turns: truth }, result).metrics().singleSpeakerConfusion).toBeLessThan(0.03);
  expect(result.turns.filter(({ start, end }) => end - start < 0.2)).toEqual([]);
  expect(result.segments[0]).toMatchObject({ speakers: ['speaker 2', 'speaker 3'], type: 'interruption' });
  expect(result.segments[1].speakers).toEqual(['speaker 3', 'speaker 1', 'speaker 2']);
  expect(totalSeconds(subtract(result.segments, overlapOfTurns(result.turns)))).toBeLessThan(0.1);
});

test('each clip holds one person, and is no longer than asked', async () => {
  const clips = usableSpans(await detectOverlap(SAMPLE, { speakers: 3 }), { maxLength: 3 });
  const heardIn = (clip) =>
    [...spansBySpeaker(truth).values()].filter((spans) => totalSeconds(intersect(spans, [clip])) > 0.2);
  expect(clips.map((clip) => heardIn(clip).length)).toEqual(clips.map(() => 1));
  expect(Math.max(...clips.map(({ start, end }) => end - start))).toBeLessThan(3.001);
  expect(totalSeconds(clips)).toBeGreaterThan(15);
});

test("a listener's word that is too short for a turn is in doubt, and so is faint overlap, and clips hold neither", () => {
  // 10 s of Ann. Bob's voice fits better from 4.0 to 4.4 s, and the overlap score is 0.2 from 7.0 to 7.5 s.
  const [ann, bob] = [new Float32Array(50).fill(0.6).fill(0.1, 20, 22), new Float32Array(50).fill(0.7, 20, 22)];
  const result = summarize({
    duration: 10,
    step: 0.02,
    threshold: 0.3,
    presets: { precision: 0.8, recall: 0.15 },
    frames: { speech: new Float32Array(500).fill(1), overlap: new Float32Array(500).fill(0.2, 350, 375) },
    speakers: { names: ['Ann', 'Bob'], step: 0.2, leaders: new Uint8Array(50), likeness: [ann, bob] },
  });
  expect(result.segments).toEqual([]);
  expect(result.doubts).toEqual([
    { start: 3.8, end: 4.6 },
    { start: 7, end: 7.5 },
  ]);
  expect(usableSpans(result).map(({ start, end }) => [start, end])).toEqual([
    [0, 3.7],
    [4.7, 6.9],
    [7.6, 10],
  ]);
});

test.each([
  ['silence', new Float32Array(3 * RATE), 'auto', 0],
  ['one second', between(1, 2), 'auto', 1],
  ['one second, told five people', between(1, 2), 5, 1],
])('%s gives a valid result', async (_, samples, speakers, people) => {
  const result = await detectOverlap(audioOf(samples), { speakers });
  expect(peopleIn(result)).toHaveLength(people);
  expect(result.talkOver).toEqual([]);
});

test('a stretch has the scores of the whole recording, in its time', async () => {
  const [whole, part] = await Promise.all(
    [{}, { start: 18, end: 22 }].map((span) => detectOverlap(SAMPLE, { ...span, speakers: 2, scores: true })),
  );
  expect(part).toMatchObject({ start: 18, duration: 22, segments: [{ start: whole.segments[1].start, end: 22 }] });
  expect(part.scores.values.slice(900)).toEqual(
    whole.scores.values.slice(900, 1100).map((score) => expect.closeTo(score, 1)),
  );
  expect(part.turns[0].start).toBe(18);
  await expect(detectOverlap(SAMPLE, { start: 40 })).rejects.toThrow('there is no audio from 40 s on');
});

test('a sample with no speech is named, and live audio needs voices', async () => {
  const voices = { Ada: audioOf(new Float32Array(RATE)) };
  await expect(detectOverlap(SAMPLE, { voices })).rejects.toThrow('the sample of Ada: this voice sample has no speech');
  await expect(createOverlapDetector({ sampleRate: RATE, speakers: 'auto' })).rejects.toThrow(
    /for live audio, give voices/,
  );
  await expect(detectOverlap(SAMPLE, { method: 'kurtosis', speakers: 2 })).rejects.toThrow(/cannot find speakers/);
});

describeWithData('with real voices', () => {
  const folder = scratchFolder();
  const people = join(folder, 'people');
  const readers = { Ann: 'f1284', Bob: 'm61', stranger: 'f4446', Dee: 'm1089' };
  let talk = new Float32Array();

  beforeAll(async () => {
    const files = Object.fromEntries(
      Object.entries(readers).map(([name, id]) => [name, recordingsIn(dataPath('voices', id))]),
    );
    mkdirSync(join(people, 'Bob'), { recursive: true });
    for (const [name, to] of Object.entries({ Ann: 'Ann.opus', Bob: 'Bob/1.opus', Dee: 'Dee.opus' }))
      cpSync(files[name].at(-1), join(people, to));
    const [ann, bob, stranger] = await Promise.all(
      ['Ann', 'Bob', 'stranger'].map(async (name) =>
        concatenate(await Promise.all(files[name].slice(0, 6).map((path) => readMono(path, RATE)))),
      ),
    );
    // Bob comes in on Ann from 12 to 15 s.
    const together = between(12, 15, ann).map((value, i) => value + bob[RATE + i]);
    talk = concatenate([between(0, 12, ann), together, between(4, 18, bob), between(0, 15, stranger)]);
    writeWav(join(folder, 'talk.wav'), talk, RATE);
  });

  test('voices name people, a stranger gets a number, and somebody absent gets no turns', () => {
    const result = JSON.parse(overtalk(['detect', join(folder, 'talk.wav'), '--voices', people, '-f', 'json']).stdout);
    expect(peopleIn(result)).toEqual(['Ann', 'Bob', 'speaker 3']);
    expect(result.talkOver[0]).toMatchObject({
      speaker: 'Bob',
      over: 'Ann',
      count: 1,
      types: { interruption: { count: 1 } },
    });
  });

  test('voices name people live, whatever the chunks', async () => {
    const follow = async (sizes) => {
      const live = await createOverlapDetector({ sampleRate: RATE, voices: people });
      return [...chunksOf(talk, sizes).flatMap((chunk) => live.push(chunk).segments), ...live.flush().segments];
    };
    const segments = await follow([1600, 333]);
    expect(segments[0].speakers).toEqual(['Ann', 'Bob']);
    expect(await follow([talk.length])).toEqual(segments);
  });

  test('little of the dialogues is given to the wrong person', () => {
    const { speakers } = JSON.parse(
      overtalk(['eval', dataPath('dialogues'), '--speakers', '2', '-f', 'json']).stdout,
    ).pooled;
    expect(speakers.singleSpeakerConfusion).toBeLessThan(0.07);
  });
});
