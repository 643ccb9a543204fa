// The neural detector alone, warmed up: the kernels' peak, the share of it that each model reaches, and chunk sizes.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { Workspace } from '../src/kernels/workspace.ts';
import { FeatureStream, SAMPLE_RATE } from '../src/network/features.ts';
import { BUNDLED_MODELS } from '../src/network/generated/models.ts';
import { readStoredModel, type StoredModel } from '../src/network/model.ts';
import { neuralDetectors } from '../src/network/overlap-detector.ts';
import { megaflops } from '../src/network/shape.ts';
import { asSamples, ffmpeg, testAudio } from './support/audio.ts';
import { cpuSecondsOf } from './support/measure.ts';
import { settings } from './support/settings.ts';
import { printTable } from './support/table.ts';

const SECONDS = 300;
const WHOLE = SECONDS * SAMPLE_RATE;
const CLIP = 5 * SAMPLE_RATE;
const CHUNKS = { '1 s chunks': SAMPLE_RATE, '100 ms chunks': SAMPLE_RATE / 10, '10 ms chunks': SAMPLE_RATE / 100 };

const speech = asSamples(ffmpeg(['-i', await testAudio({ seconds: SECONDS }), '-f', 'f32le', '-']));

async function warmSeconds(work: () => void): Promise<number> {
  work();
  return cpuSecondsOf(work);
}

/** CPU milliseconds for a second of audio, when `take` is given it in pieces of this length. */
async function costOf(length: number, take: (samples: Float32Array) => void, samples = speech): Promise<number> {
  const seconds = await warmSeconds(() => {
    for (let at = 0; at < samples.length; at += length) take(samples.subarray(at, at + length));
  });
  return (1000 * seconds) / SECONDS;
}

/** Billions of operations a second in a matrix product that fits the first-level cache. */
async function peakRate(): Promise<number> {
  const [rows, depth, channels, repeats] = [32, 256, 32, 40_000];
  const workspace = new Workspace();
  const [input, offsets, weights, sums] = [depth * 2, rows * 4, depth * channels * 2, rows * channels * 4].map(
    (bytes) => workspace.reserve(bytes),
  );
  const seconds = await warmSeconds(() => {
    for (let i = 0; i < repeats; i++)
      workspace.kernels.multiplyPlanes(input, 1, 0, offsets, rows, depth, weights, channels, sums);
  });
  return (2 * rows * depth * channels * repeats) / seconds / 1e9;
}

function readModel(name: string): StoredModel<'overlap'> {
  const path = BUNDLED_MODELS.has(name) ? resolve(import.meta.dirname, `../weights/${name}.bin`) : name;
  return readStoredModel({ name, bytes: readFileSync(path) }, 'overlap');
}

/** Winograd's tiles halve the products in layers of three taps. */
function performedMegaflops(model: StoredModel<'overlap'>): number {
  return megaflops({
    ...model,
    layers: model.layers.map((layer) => (layer.taps === 3 ? { ...layer, taps: 1.5 } : layer)),
  });
}

const peak = await peakRate();
const featureStream = new FeatureStream(new Workspace(), () => {});
const features = await costOf(WHOLE, (samples) => featureStream.push(samples));
const rates: string[][] = [];
const costs: string[][] = [];
for (const name of settings.model ? [settings.model] : ['default', 'fast']) {
  const model = readModel(name);
  const create = neuralDetectors(model);
  const detect = (samples: Float32Array) => {
    const detector = create();
    detector.push(samples);
    detector.flush();
  };
  const whole = await costOf(WHOLE, detect);
  const figures = [features, whole, await costOf(CLIP, detect), await costOf(WHOLE, detect, new Float32Array(WHOLE))];
  const live = create();
  for (const length of Object.values(CHUNKS)) figures.push(await costOf(length, (samples) => live.push(samples)));
  costs.push([name, ...figures.map((cost) => cost.toFixed(2))]);

  const [plain, performed] = [megaflops(model), performedMegaflops(model)];
  const [plainRate, performedRate] = [plain, performed].map((work) => work / (whole - features));
  const share = `${((100 * performedRate) / peak).toFixed(0)}%`;
  rates.push([name, ...[plain, performed, plainRate, performedRate].map((value) => value.toFixed(0)), share]);
}

printTable(
  `Network and scores, against the matrix kernel's peak of ${peak.toFixed(0)} GOP/s`,
  ['Model', 'Plain MOP an audio second', 'Performed MOP', 'Plain GOP/s', 'Performed GOP/s', 'Share of the peak'],
  rates,
);
printTable(
  'CPU ms an audio second, features included',
  ['Model', 'Features alone', 'Whole recording', '5 s clips', 'Digital silence', ...Object.keys(CHUNKS)],
  costs,
);
