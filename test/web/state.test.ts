// The page's state, without a browser. Analyses are made up, and nothing plays.
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { FORMATS } from '../../src/labels/registry.ts';
import { writeRttm } from '../../src/labels/rttm.ts';
import { labelFrames } from '../../src/timeline/frames.ts';
import { take, takeFiles, takeLabelsFor, takeTracks } from '../../web/src/state/intake.ts';
import { detach, strays } from '../../web/src/state/labels.ts';
import { groupBy, grouping, manifests, statusOf } from '../../web/src/state/manifests.ts';
import { carryNames } from '../../web/src/state/names.ts';
import * as navigation from '../../web/src/state/navigation.ts';
import { dismiss, notices } from '../../web/src/state/notices.ts';
import { selected } from '../../web/src/state/recording.ts';
import { join, recordings, remove, rename } from '../../web/src/state/recordings.ts';
import { method, setThreshold, thresholds } from '../../web/src/state/settings.ts';

vi.mock('../../web/src/state/player.ts', () => ({
  isPlaying: { value: false },
  pause() {},
  play: (recording, { start }) => (recording.place.playhead.value = start),
}));

const turnsOf = (rows) => rows.map(([speaker, start, end]) => ({ speaker, start, end }));
const rttm = (id, ...names) => writeRttm(id, turnsOf(names.map((name, index) => [name, index, index + 1])));
const found = (files) =>
  Object.entries(files).map(([path, text]) => ({ path, file: new File([text], path.split('/').at(-1)) }));
const drop = (files) => take(found(files));

const namesOf = () => recordings.value.map(({ name }) => name);
const labelled = () => recordings.value.map(({ labels }) => labels.value?.turns[0].speaker);
const said = () => notices.value.map(([, { text }]) => text);
const undo = () => Object.fromEntries(notices.value).undo.undo();

const OVERLAPS = [10, 30, 50, 70, 90].map((start) => ({ start, end: start + 2 }));

/** As if a worker had heard 120 s with five overlaps. */
function hear(recording) {
  const settings = recording.settings.value;
  const overlap = Float32Array.from(labelFrames(OVERLAPS, 0.1, 1200), (label) => 0.8 * label);
  const frames = { overlap, speech: new Float32Array(1200).fill(1) };
  const analysis = { method: settings.method, step: 0.1, threshold: 0.5, duration: 120, frames };
  recording.keep(settings, { state: 'heard', hearing: { analysis } });
  return recording;
}

/** Bo interrupts Ann at 10 s, Cy interrupts Bo at 30 s, and Ann interrupts Cy at 50 s. */
async function debate() {
  const rows = [
    ['Ann', 0, 12],
    ['Bo', 10, 32],
    ['Cy', 30, 52],
    ['Ann', 50, 120],
    ['Bo', 70, 72],
    ['Bo', 90, 92],
  ];
  await drop({ 'debate.wav': 'debate', 'debate.rttm': writeRttm('debate', turnsOf(rows)) });
  return hear(selected.value);
}

beforeEach(() => {
  [recordings.value, strays.value, manifests.value] = [[], [], []];
  [selected.value, method.value, thresholds.value] = [undefined, 'neural', {}];
  for (const [topic] of notices.value) dismiss(topic);
});

describe('labels', () => {
  test.each([
    [
      'picked with their audio',
      [
        ['a.flac', 'a.rttm'],
        ['a.flac', 'a.rttm'],
      ],
    ],
    ['picked after it', [['a.flac'], ['a.rttm'], ['a.flac'], ['a.rttm']]],
    [
      'dropped in folders',
      [
        ['A/a.flac', 'A/a.rttm'],
        ['B/a.flac', 'B/a.rttm'],
      ],
    ],
  ])('stay with their own of two namesakes when %s', async (_, drops) => {
    for (const [index, paths] of drops.entries()) {
      const who = index < drops.length / 2 ? 'Ann' : 'Bo';
      await drop(Object.fromEntries(paths.map((path) => [path, path.endsWith('rttm') ? rttm('a', who) : who])));
    }
    expect([labelled(), strays.value, said()]).toEqual([['Ann', 'Bo'], [], []]);
  });

  test('go with their recording', async () => {
    await drop({ 'a.wav': '1', 'a.rttm': rttm('a', 'Ann') });
    remove(selected.value);
    await drop({ 'a.wav': '2' });
    expect([labelled(), said()]).toEqual([[undefined], []]);
  });

  test.each(['a.rttm', 'a (1).RTTM'])('from a folder are replaced by a corrected %s, with an undo', async (path) => {
    await drop({ 's/a.wav': '1', 's/a.rttm': rttm('a', 'Ann'), 's/b.wav': '2', 's/b.rttm': rttm('b', 'Bo') });
    await drop({ [path]: rttm('a', 'Anne') });
    expect(labelled()).toEqual(['Anne', 'Bo']);
    undo();
    detach(recordings.value[1]);
    expect(labelled()).toEqual(['Ann', undefined]);
  });

  test('are not erased by an export of the overlaps', async () => {
    await drop({ 'a.wav': '1', 'a.rttm': rttm('a', 'Ann') });
    await drop({ 'a.rttm': rttm('a', 'overlap', 'clean') });
    expect([labelled(), said()]).toEqual([['Ann'], ['a.rttm: it names no speakers, and was not used']]);
  });

  test('say that they match nothing, until their recording comes', async () => {
    await drop({ 'a.wav': '1', 'labels/all.rttm': rttm('a', 'Ann') + rttm('b', 'Bo') });
    expect([labelled(), strays.value.map(({ id }) => id), said()]).toEqual([
      ['Ann'],
      ['b'],
      [expect.stringContaining('all.rttm')],
    ]);
    await drop({ 'audio/B.mp3': '2' });
    expect([labelled(), strays.value, said()]).toEqual([['Ann', 'Bo'], [], []]);
  });

  test('that fit two recordings in one drop go to neither', async () => {
    await drop({ 's/A/a.wav': '1', 's/B/a.wav': '2', 'a.rttm': rttm('a', 'Ann') });
    expect([labelled(), strays.value.length]).toEqual([[undefined, undefined], 1]);
  });

  test('that are picked for a recording need not bear its name', async () => {
    await drop({ 'a.wav': '1' });
    await takeLabelsFor(selected.value, new File([rttm('other', 'Ann')], 'other.rttm'));
    expect(labelled()).toEqual(['Ann']);
  });
});

describe('manifests', () => {
  const used = () => grouping.value.manifest?.map(({ name }) => name);

  test.each(['csv', 'summary', 'speakers'])('an exported %s is not one', async (format) => {
    const exported = `${FORMATS[format].header}a.wav,1\n`;
    await drop({ 's/a.wav': '1', 's/a.csv': exported, 's/years.csv': 'file,year\na,1', 's/z.csv': exported });
    expect([used(), groupBy.value]).toEqual([['s/years.csv'], 'year']);
    expect(statusOf(manifests.value[0]).status).toBe('Not used: it is an export of Overtalk');
  });

  test('an export with a column added is one', async () => {
    await drop({ 'a.wav': '1', 'm.csv': `${FORMATS.summary.header.trim()},host\na.wav\n` });
    expect(groupBy.value).toBe('host');
  });

  test('each folder keeps its own, and a corrected one takes its place', async () => {
    await drop({ 'x/a.wav': '1', 'x/m.csv': 'file,year\na,1', 'y/a.wav': '2', 'y/n.csv': 'File;Year\na;2' });
    await drop({ 'n.csv': 'file,year\na,3' });
    expect(grouping.value.manifest).toEqual([
      { name: 'x/m.csv', text: 'file,year\na,1' },
      { name: 'y/n.csv', text: 'file,year\na,3' },
    ]);
  });

  test('one says that it matches nothing, until it does', async () => {
    await drop({ 'm.csv': 'file,year\na,1' });
    expect([said(), used()]).toEqual([['m.csv: not used: it matches no recording.'], undefined]);
    await drop({ 'a.wav': '1' });
    expect([said(), used()]).toEqual([[], ['m.csv']]);
  });
});

describe('recordings', () => {
  test('come in natural order, and a file is added once however it comes', async () => {
    await drop({ 's/clip10.wav': '1', 's/clip2.wav': '2' });
    await Promise.all([drop({ 'clip10.wav': '1' }), drop({ 'clip2.wav': '3' }), drop({ 'clip2.wav': '3' })]);
    expect(namesOf()).toEqual(['s/clip2.wav', 's/clip10.wav', 'clip2.wav']);
  });

  test('come back one by one after removal, in their places and with their work', async () => {
    await drop({ 'a.wav': '1', 'b.wav': '2', 'c.wav': '3', 'b.rttm': rttm('b', 'Bo') });
    remove(recordings.value[1]);
    remove(recordings.value[0]);
    undo();
    undo();
    expect([namesOf(), labelled(), said()]).toEqual([['a.wav', 'b.wav', 'c.wav'], [undefined, 'Bo', undefined], []]);
  });

  test('become one conversation', async () => {
    await drop({ 'ep1/ann.wav': '1', 'ep1/bo.wav': '2', 'other.wav': '3' });
    join(recordings.value.slice(0, 2));
    await takeTracks([new File(['4'], 'cy.wav'), new File(['5'], 'di.wav')]);
    expect(namesOf()).toEqual(['ep1', 'other.wav', 'cy + di']);
    expect(recordings.value.map(({ files }) => files.length)).toEqual([2, 1, 2]);
  });

  test('stay cancelled under another method, and keep what each method gave at its own threshold', async () => {
    await takeFiles([new File(['1'], 'a.wav'), new File(['2'], 'b.wav')]);
    const [a, b] = [hear(recordings.value[0]), recordings.value[1]];
    b.cancel();
    setThreshold(0.9);
    method.value = 'sapvr';
    expect([a.status.value.state, b.status.value.state]).toEqual(['waiting', 'cancelled']);
    expect(hear(a).result.value.threshold).toBe(0.5);
    method.value = 'neural';
    expect(a.result.value).toMatchObject({ method: 'neural', threshold: 0.9, segments: [] });
  });

  test('stay on screen while their speakers are sought, and when that is cancelled', async () => {
    const recording = await debate();
    const { value: result } = recording.result;
    recording.listen(3);
    expect([recording.isPending.value, recording.result.value]).toEqual([true, result]);
    recording.cancel();
    expect([recording.status.value.state, recording.speakers.value]).toEqual(['heard', undefined]);
  });
});

describe('people', () => {
  const pairs = ({ result }) => result.value.talkOver.map(({ speaker, over }) => `${speaker}>${over}`).sort();

  test('are renamed, merged and split again, and keep their colours', async () => {
    const recording = await debate();
    const [ann, bo, cy] = recording.people.value;
    rename(recording, ann, ' Ann  Lee ');
    expect(pairs(recording)).toEqual(['Ann Lee>Cy', 'Bo>Ann Lee', 'Cy>Bo']);
    rename(recording, bo, 'Ann Lee');
    expect(pairs(recording)).toEqual(['Ann Lee>Cy', 'Cy>Ann Lee']);
    expect(recording.people.value).toEqual([{ name: 'Ann Lee', parts: ['Ann', 'Bo'], colour: ann.colour }, cy]);
    rename(recording, recording.people.value[0], '');
    expect([recording.people.value, said()]).toEqual([[ann, bo, cy], []]);
  });

  test('keep their names, and not their numbers, in another search', () => {
    const before = turnsOf([
      ['1', 0, 30],
      ['2', 30, 60],
      ['3', 60, 62],
    ]);
    const after = turnsOf([
      ['1', 30, 50],
      ['2', 0, 30],
      ['3', 50, 60],
      ['4', 60, 62],
    ]);
    const names = new Map(Object.entries({ 1: 'Ann', 2: 'Bo', 3: '1' }));
    expect(Object.fromEntries(carryNames(names, before, after))).toEqual({ 1: 'Bo', 2: 'Ann' });
  });
});

describe('listening', () => {
  const { current, listed, playhead, view } = navigation;
  const starts = () => listed.value.map(({ start }) => start);

  test('the list and the keys follow the playhead', async () => {
    const { place } = await debate();
    navigation.playSegment(listed.value[0]);
    navigation.togglePlay();
    place.playhead.value = 51;
    expect(current.value).toBe(2);
    place.playhead.value = 60;
    expect(current.value).toBe(-1);
    navigation.step(1);
    expect([current.value, playhead.value]).toEqual([3, 69.25]);
    navigation.step(-1);
    expect(current.value).toBe(2);
  });

  test('an overlap that has ended stays in view at any zoom', async () => {
    const { place } = await debate();
    navigation.playSegment(listed.value[1]);
    place.playhead.value = 32.75;
    for (let times = 0; times < 8; times++) navigation.zoom(2);
    expect(view.value).toEqual({ start: 30, end: 32 });
  });

  test('each recording keeps its place', async () => {
    const first = await debate();
    navigation.playSegment(listed.value[4]);
    const place = [view.value, playhead.value, current.value];
    await drop({ 'other.wav': '1' });
    expect(playhead.value).toBe(0);
    selected.value = first;
    expect([view.value, playhead.value, current.value]).toEqual(place);
  });

  test('the list is filtered by person, by pair and by type', async () => {
    const recording = await debate();
    const filtered = (filter) => {
      navigation.setFilter(filter);
      return starts();
    };
    expect(filtered({ speaker: 'Cy' })).toEqual([30, 50]);
    expect(filtered({ speaker: 'Bo', over: 'Ann' })).toEqual([10, 70, 90]);
    expect(filtered({ speaker: 'Bo', type: 'interruption' })).toEqual([10, 30]);
    rename(recording, recording.people.value[1], 'Bob');
    expect(starts()).toEqual([10, 30, 50]);
  });
});
