// How well overlap is found in recordings with several channels, unasked and with the channels mixed down.
import { join } from 'node:path';
import { readMono } from '../src/audio/read.ts';
import { findInputs } from '../src/batch/find/inputs.ts';
import { LabelFinder, turnLabels } from '../src/batch/label-finder.ts';
import type { ChannelMode } from '../src/defaults.ts';
import { Evaluation } from '../src/evaluation/metrics.ts';
import { type AudioInput, detectOverlap } from '../src/index.ts';
import { formatPercent } from '../src/labels/numbers.ts';
import { Random } from '../src/random.ts';
import { overlapOfTurns } from '../src/timeline/spans.ts';
import type { Turn } from '../src/timeline/types.ts';
import { normalised } from '../train/src/channels/nuisances.ts';
import { RATE, simulateConversation } from './channels/conversation.ts';
import { CALLS, type Layout, MIXES, record } from './channels/layouts.ts';
import { recordingsIn } from './support/references.ts';
import { isWanted, required, settings } from './support/settings.ts';
import { printTable } from './support/table.ts';

const RECORDINGS = 4;
const SECONDS = 90;
const HEADER = ['Recordings', 'Heard as separate', 'Precision', 'Recall', 'F1', 'F1 of the downmix'];

type Recordings = AsyncIterable<{ audio: AudioInput; turns: Turn[] }>;

const data = required('data');
// Only the rows of headsets need the corpus.
const laughs: Float32Array[] = [];
const laughPaths = settings.corpus ? findInputs([join(settings.corpus, 'held-out/vocal/laugh')]) : [];
for (const { path } of laughPaths) laughs.push(normalised(await readMono(path, RATE)));

async function* simulated(layout: Layout): Recordings {
  for (let index = 0; index < RECORDINGS; index++) {
    const random = new Random(index);
    const { voices, turns } = await simulateConversation(join(data, 'voices'), layout.people, SECONDS, random);
    yield {
      audio: { sampleRate: RATE, samples: record(layout, voices, random, laughs) },
      turns,
    };
  }
}

async function* headsets(): Recordings {
  const paths = recordingsIn(join(data, 'two-headsets'));
  const labels = new LabelFinder(turnLabels(), paths);
  for (const audio of paths) yield { audio, turns: labels.find(audio)?.entries ?? [] };
}

async function row(name: string, recordings: Recordings): Promise<string[]> {
  const scores = { auto: new Evaluation(), mix: new Evaluation() };
  let [separate, count] = [0, 0];
  for await (const { audio, turns } of recordings) {
    for (const channels of ['auto', 'mix'] as const satisfies ChannelMode[]) {
      const result = await detectOverlap(audio, { channels, model: settings.model });
      scores[channels].add({ overlap: overlapOfTurns(turns) }, result);
      if (result.channels === 'separate') separate++;
    }
    count++;
  }
  const { precision, recall, f1 } = scores.auto.metrics();
  return [
    name,
    `${separate} of ${count}`,
    ...[precision, recall, f1, scores.mix.metrics().f1].map((share) => formatPercent(share)),
  ];
}

for (const [title, layouts] of [
  ['Simulated calls', CALLS],
  ['Simulated mixes', MIXES],
] as const) {
  const rows: string[][] = [];
  for (const layout of layouts)
    if (isWanted(layout.name) && (laughs.length > 0 || !layout.needsLaughs))
      rows.push(await row(layout.name, simulated(layout)));
  printTable(title, HEADER, rows);
}
printTable('Real headsets', HEADER, [await row('AMI, 2.4 s of overlap', headsets())]);
