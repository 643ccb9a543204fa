// Real codecs, through ffmpeg. Starting it costs more than coding a clip, so several go through together.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { concatenate, splitRows } from '../../../src/dsp/arrays.ts';
import type { Random } from '../../../src/random.ts';
import { runInShell } from './shell.ts';
import { rms } from './sound.ts';
import { EXAMPLE_SAMPLES, RATE } from './timing.ts';

/** An encoder and its file's extension, the sample rates that it may get, and its range in kbit/s. */
const CODECS: [string, string, number[], [number, number]][] = [
  ['libmp3lame -compression_level 7', 'mp3', [8000, 11025, 16000], [8, 24]],
  ['libmp3lame -compression_level 7', 'mp3', [16000, 22050], [16, 32]],
  ['libgsm', 'gsm', [8000], [13, 13]],
  ['libspeex -compression_level 1', 'ogg', [8000, 16000], [6, 16]],
  ['aac -aac_coder fast', 'aac', [8000, 16000], [12, 28]],
  ['libopus -compression_level 1', 'ogg', [8000, 16000], [6, 16]],
  ['wmav2', 'asf', [16000], [24, 32]],
];
/** Recordings are often coded twice: by the line, and by the archive. */
const SECOND_CODEC = 0.3;
const RAW = `-f f32le -ac 1 -ar ${RATE}`;
/** No codec here delays by more samples, and a delay is measured over as many. */
const LONGEST_DELAY = 2500;

/** Puts the examples through one codec or two, in place. */
export async function recode(examples: readonly Float32Array[], random: Random): Promise<void> {
  if (examples.length === 0) return;
  let samples = concatenate(examples);
  for (const clip of splitRows(samples, EXAMPLE_SAMPLES)) {
    const gain = random.logUniform(0.01, 0.06) / rms(clip);
    for (let i = 0; i < clip.length; i++) clip[i] *= gain;
  }
  for (let count = random.chance(SECOND_CODEC) ? 2 : 1; count > 0; count--)
    samples = await throughCodec(samples, random);
  for (const [index, clip] of splitRows(samples, EXAMPLE_SAMPLES).entries()) examples[index].set(clip);
}

async function throughCodec(samples: Float32Array, random: Random): Promise<Float32Array> {
  const [encoder, extension, rates, [lowest, highest]] = random.pick(CODECS);
  const coding = `-ar ${random.pick(rates)} -c:a ${encoder} -b:a ${Math.round(random.uniform(lowest, highest))}k`;
  const folder = mkdtempSync(join(tmpdir(), 'overtalk-codec-'));
  let decoded: Float32Array;
  try {
    writeFileSync(join(folder, 'in'), samples);
    const steps = [`${RAW} -i in ${coding} coded.${extension}`, `-i coded.${extension} ${RAW} out`];
    await runInShell(
      [`cd '${folder.replaceAll("'", "'\\''")}'`, ...steps.map((flags) => `ffmpeg -v error ${flags}`)].join(' && '),
    );
    decoded = new Float32Array(new Uint8Array(readFileSync(join(folder, 'out'))).buffer);
  } finally {
    rmSync(folder, { recursive: true });
  }
  const delay = delayOf(samples, decoded);
  const aligned = new Float32Array(samples.length);
  aligned.set(decoded.subarray(Math.max(0, delay), samples.length + delay), Math.max(0, -delay));
  return aligned;
}

/** By cross-correlation, around the highest sample. */
function delayOf(original: Float32Array, decoded: Float32Array): number {
  let peak = 2 * LONGEST_DELAY;
  for (let i = peak; i < original.length - 3 * LONGEST_DELAY; i++) if (original[i] > original[peak]) peak = i;
  let best = { delay: 0, product: 0 };
  for (let delay = -LONGEST_DELAY; delay <= LONGEST_DELAY; delay++) {
    let product = 0;
    for (let i = peak - LONGEST_DELAY; i < peak + LONGEST_DELAY; i += 2) product += original[i] * decoded[i + delay];
    if (product > best.product) best = { delay, product };
  }
  return best.delay;
}
