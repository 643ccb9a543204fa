// What `eval` and `mark` cost on top of detection, and how fast `eval` scores a large corpus's label files.
import { writeFileSync } from 'node:fs';
import { stemOf } from '../src/labels/names.ts';
import { writeRttm } from '../src/labels/rttm.ts';
import { Random } from '../src/random.ts';
import type { Turn } from '../src/timeline/types.ts';
import { testAudio } from './support/audio.ts';
import { cached } from './support/cache.ts';
import { measure, measureInTurn, overtalk } from './support/measure.ts';
import { settings } from './support/settings.ts';
import { printTable, USAGE_HEADER, usageCells } from './support/table.ts';

const CORPORA = [
  { recordings: 200, seconds: 1800 },
  { recordings: 20_000, seconds: 10 },
];

/** Four speakers, with a turn every two seconds or so. */
function randomTurns(seconds: number, random: Random): Turn[] {
  const turns: Turn[] = [];
  for (let start = 0; start < seconds; start += random.uniform(0.5, 3.5)) {
    turns.push({ start, end: Math.min(seconds, start + random.logUniform(0.3, 6)), speaker: random.pick([...'ABCD']) });
  }
  return turns;
}

function labelFile(recordings: number, seconds: number, seed: number): Promise<string> {
  const linesOf = (index: number) => writeRttm(`talk${index}`, randomTurns(seconds, new Random(seed, index)));
  return cached(`labels-${recordings}x${seconds}s-${seed}.rttm`, (path) =>
    writeFileSync(path, Array.from({ length: recordings }, (_, index) => linesOf(index)).join('')),
  );
}

/** Three words a second, in segments of four seconds. */
function whisperX(seconds: number): string {
  const segments = Array.from({ length: seconds / 4 }, (_, index) => {
    const starts = Array.from({ length: 12 }, (_, word) => 4 * index + word / 3);
    const words = starts.map((start) => ({ word: 'word', start, end: start + 0.3, score: 0.9 }));
    return { start: 4 * index, end: 4 * index + 4, text: 'word '.repeat(12), words };
  });
  return JSON.stringify({ segments, word_segments: segments.flatMap(({ words }) => words) });
}

const seconds = settings.minutes * 60;
const audio = await testAudio({ seconds });
const reference = await cached(`reference-${seconds}s.rttm`, (path) =>
  writeFileSync(path, writeRttm(stemOf(audio), randomTurns(seconds, new Random(0)))),
);
const transcript = await cached(`transcript-${seconds}s.json`, (path) => writeFileSync(path, whisperX(seconds)));
const commands = {
  detect: overtalk('detect', audio, '--jobs', '1'),
  eval: overtalk('eval', audio, '--jobs', '1', '--reference', reference),
  'eval --fit-threshold': overtalk('eval', audio, '--jobs', '1', '--reference', reference, '--fit-threshold'),
  mark: overtalk('mark', audio, '--jobs', '1', '--transcript', transcript, '--diarization', reference),
};
const usages = measureInTurn(Object.values(commands));
const rows = Object.keys(commands).map((name, index) => [
  `${name}, ${settings.minutes} min`,
  ...usageCells(usages[index], seconds),
]);
for (const { recordings, seconds } of CORPORA) {
  const [truth, found] = [await labelFile(recordings, seconds, 1), await labelFile(recordings, seconds, 2)];
  const usage = measure(overtalk('eval', '--reference', truth, '--hypothesis', found));
  rows.push([`eval --hypothesis, ${recordings} × ${seconds} s`, ...usageCells(usage, recordings * seconds)]);
}
printTable('Evaluation', ['Command', ...USAGE_HEADER], rows);
