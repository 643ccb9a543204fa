// Who speaks when: on real conversations, on single readers, in cut clips and in a long simulated debate.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { concatenate } from '../src/dsp/arrays.ts';
import {
  DiarizationEvaluation,
  type DiarizationMetrics,
  detectOverlap,
  encodeWav,
  type OverlapResult,
  readMono,
  readRttm,
  type Turn,
  usableSpans,
  writeRttm,
} from '../src/index.ts';
import { formatPercent } from '../src/labels/numbers.ts';
import { Random } from '../src/random.ts';
import { intersect, latestEnd, spansBySpeaker, subtract, totalSeconds } from '../src/timeline/spans.ts';
import { cached } from './support/cache.ts';
import { readTruths, recordingsIn, type Truth } from './support/references.ts';
import { isWanted, required, settings } from './support/settings.ts';
import { printTable } from './support/table.ts';

const RATE = 16000;
/** A clip holds two people if the second has this many seconds in it. */
const SECOND_PERSON_SECONDS = 0.3;

interface Labelled extends Truth {
  path: string;
}

const data = required('data');
const labelledIn = (folder: string): Labelled[] => {
  const paths = recordingsIn(folder);
  return readTruths(paths, folder).map((truth, index) => ({ ...truth, path: paths[index] }));
};
const readers = readdirSync(join(data, 'voices')).sort();
const talkOf = async (reader: string) =>
  concatenate(await Promise.all(recordingsIn(join(data, 'voices', reader)).map((path) => readMono(path, RATE))));

/** 90 minutes in which the third of three men has 5% of the time, and one turn in five begins early. */
async function longDebate(): Promise<Labelled[]> {
  const folder = await cached('long-debate', async (folder) => {
    const random = new Random(1);
    const men = random.shuffled(readers.filter((name) => name.startsWith('m'))).slice(0, 3);
    const talks = await Promise.all(men.map(talkOf));
    const samples = new Float32Array(90 * 60 * RATE);
    const turns: Turn[] = [];
    for (let start = 0, turn = 0; start < 90 * 60 - 40; turn++) {
      const person = turn % 5 === 4 ? 2 : turn % 2;
      const length = Math.round(RATE * random.uniform(0.3, 1.7) * (person === 2 ? 4.2 : 20));
      const [from, at] = [random.below(talks[person].length - length), Math.round(start * RATE)];
      for (let i = 0; i < length; i++) samples[at + i] += 0.5 * talks[person][from + i];
      turns.push({ speaker: men[person], start, end: start + length / RATE });
      start += length / RATE + (random.chance(0.2) ? -random.uniform(0.3, 1.2) : random.uniform(0.1, 0.6));
    }
    mkdirSync(folder);
    writeFileSync(join(folder, 'debate.wav'), encodeWav({ samples, sampleRate: RATE }));
    writeFileSync(join(folder, 'debate.rttm'), writeRttm('debate', turns));
  });
  return labelledIn(folder);
}

/** The clips that `cut` would write, and the seconds of speech with no overlap that they were cut from. */
function clipsOf({ turns, scored }: Labelled, result: OverlapResult) {
  const tracks = [...spansBySpeaker(turns).values()];
  const spans = usableSpans(result).filter((clip) => !scored || intersect(scored, [clip]).length > 0);
  const clean = intersect(subtract(result.speech, result.segments), scored ?? result.speech);
  return {
    holdOnePerson: spans.map(
      (clip) => tracks.filter((own) => totalSeconds(intersect(own, [clip])) >= SECOND_PERSON_SECONDS).length <= 1,
    ),
    keptSeconds: totalSeconds(intersect(clean, spans)),
    cleanSeconds: totalSeconds(clean),
  };
}

const shareOf = (flags: readonly boolean[]) => formatPercent(flags.filter(Boolean).length / flags.length);
const HEADER = ['DER', 'Given to another', 'Count right', 'Both names right', 'Same, no guess', 'Type right'];
const cellsOf = (metrics: DiarizationMetrics) =>
  (
    ['der', 'singleSpeakerConfusion', 'countAccuracy', 'pairAccuracy', 'unguessedPairAccuracy', 'typeAccuracy'] as const
  ).map((field) => (Number.isNaN(metrics[field]) ? '' : formatPercent(metrics[field])));

const meetings = labelledIn(join(data, 'meetings')).filter(({ turns }) => latestEnd(turns) > 45);
const es2004 = meetings.filter(({ path }) => basename(path).startsWith('ES2004'));
const sets = {
  meetings: async () => meetings,
  dialogues: async () => labelledIn(join(data, 'dialogues')),
  'long debate': longDebate,
  ES2004: async () => es2004,
};

const rows: string[][] = [];
for (const [name, load] of Object.entries(sets).filter(([name]) => isWanted(name))) {
  const recordings = await load();
  for (const isTold of [true, false]) {
    const [evaluation, clips] = [new DiarizationEvaluation(), [] as ReturnType<typeof clipsOf>[]];
    for (const recording of recordings) {
      const speakers = isTold ? spansBySpeaker(recording.turns).size : 'auto';
      const result = await detectOverlap(recording.path, { model: settings.model, speakers });
      evaluation.add(recording, result);
      clips.push(clipsOf(recording, result));
    }
    const [kept, clean] = (['keptSeconds', 'cleanSeconds'] as const).map((field) =>
      clips.reduce((sum, clip) => sum + clip[field], 0),
    );
    rows.push([
      `${name}, ${isTold ? 'told the count' : '`auto`'}`,
      ...cellsOf(evaluation.metrics()),
      shareOf(clips.flatMap(({ holdOnePerson }) => holdOnePerson)),
      formatPercent(kept / clean),
    ]);
  }
}

if (settings.published) {
  const evaluation = new DiarizationEvaluation();
  for (const recording of es2004) {
    const [meeting, offset] = basename(recording.path, '.flac').split('_');
    // The published output is of whole meetings, and for each kind of microphone.
    const set = basename(recording.path).startsWith('ES2004a_0600') ? 'AMI' : 'AMI-SDM';
    const all = readRttm(
      readFileSync(join(settings.published, `${set}.SpeakerDiarization.Benchmark.test.rttm`), 'utf8'),
    );
    const turns = [...all]
      .flatMap(([id, turns]) => (id.startsWith(meeting) ? turns : []))
      .map((turn) => ({ ...turn, start: turn.start - Number(offset), end: turn.end - Number(offset) }));
    evaluation.add(recording, { duration: 60, turns });
  }
  rows.push(["ES2004, pyannote 3.1's published output", ...cellsOf(evaluation.metrics()), '', '']);
}
printTable('Speakers', ['Recordings', ...HEADER, 'Clips with one person', 'Speech kept'], rows);

if (isWanted('readers')) {
  const isOne: boolean[] = [];
  for (const reader of readers) {
    const { turns = [] } = await detectOverlap(
      { samples: await talkOf(reader), sampleRate: RATE },
      { speakers: 'auto' },
    );
    isOne.push(spansBySpeaker(turns).size === 1);
  }
  console.log(`Readers, 3 minutes each, that come out as one person: ${shareOf(isOne)}\n`);
}
