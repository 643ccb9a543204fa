import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readMono } from '../../../src/audio/read.ts';
import { encodeWav } from '../../../src/audio/wav-writer.ts';
import { convertOutputs } from '../../../train/src/gather/build.ts';
import { openOrigin } from '../../../train/src/gather/origins.ts';
import { planOutputs } from '../../../train/src/gather/plan.ts';
import { SOURCES } from '../../../train/src/gather/sources/index.ts';
import { describeWithProgram, scratchFolder } from '../../support/command.ts';

const RATE = 16000;

/** A second of silence, a tone, and a second of silence. */
const utterance = (seconds, amplitude) =>
  Float32Array.from({ length: (seconds + 2) * RATE }, (_, i) =>
    i >= RATE && i < (seconds + 1) * RATE ? amplitude * Math.sin(i / 10) : 0,
  );

describe('the sources', () => {
  test('reach training only under a permissive licence', () => {
    const trained = SOURCES.filter(({ rules }) => rules.some(({ heldOut }) => heldOut !== 1));
    const licences = trained.flatMap(({ licence }) => licence.split(', '));
    const permissive = /^(CC0|CC BY( \d\.0)?|public domain|MIT|BSD-style|Apache 2\.0)$/i;
    expect(licences.filter((licence) => !permissive.test(licence))).toEqual([]);
  });

  test('are all credited in the docs', () => {
    const page = readFileSync(new URL('../../../docs/training-data.md', import.meta.url), 'utf8');
    for (const { title, credit, licence } of SOURCES) expect(page).toContain(`| ${title} | ${credit} | ${licence} |`);
  });
});

test("all of a speaker's files fall on one side of the split", () => {
  const paths = Array.from({ length: 600 }, (_, i) => `${i % 200}/${i}.wav`);
  const rules = [{ match: /(\d+)\/(\d+)/, to: 'speech/test-$1/$2', heldOut: 0.25 }];
  const outputs = planOutputs({ origin: { debian: 'any' }, rules }, { paths });
  const speakers = (side) =>
    new Set(outputs.filter(({ path }) => path.startsWith(side)).map(({ path }) => path.split('/')[2]));
  expect(speakers('held-out').size + speakers('training').size).toBe(200);
  expect(speakers('held-out').size).toBeGreaterThan(30);
  expect(speakers('held-out').size).toBeLessThan(70);
});

describeWithProgram('ffmpeg', 'gathering from a repository', () => {
  const root = scratchFolder();

  test("joins a speaker's clips, less silence, and passes over faint and broken ones", async () => {
    const repository = join(root, 'some+clips', 'repo');
    mkdirSync(repository, { recursive: true });
    const wav = (seconds, amplitude) => encodeWav({ samples: utterance(seconds, amplitude), sampleRate: RATE });
    const files = { 'ann-1': wav(1, 0.5), 'ann-2': 'not audio', 'ann-3': wav(2, 0.05), 'bob-1': wav(1, 0.001) };
    for (const [name, bytes] of Object.entries(files)) writeFileSync(join(repository, `${name}.wav`), bytes);
    const git = (line) => spawnSync('git', line.split(' '), { cwd: repository });
    for (const line of ['init', 'add .', '-c user.name=a -c user.email=a@a commit -m clips']) git(line);

    const origin = { repository: 'some/clips', commit: 'HEAD' };
    const tree = openOrigin(origin, { mirror: root, downloads: root });
    const outputs = planOutputs({ origin, rules: [{ match: /^(\w+)-/, to: 'speech/test-$1/all' }] }, tree);
    convertOutputs(outputs, tree, { folder: root, scratch: root });

    expect(readdirSync(join(root, 'training/speech'))).toEqual(['test-ann']);
    const joined = await readMono(join(root, 'training/speech/test-ann/all.opus'), RATE);
    // Three seconds of tone, 0.12 s of margin at each of four ends, and one gap.
    expect(joined.length / RATE).toBeCloseTo(3 + 4 * 0.12 + 0.3, 1);
  });
});
