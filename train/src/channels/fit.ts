// Fits the channel gate to simulated recordings: npx tsx train/src/channels/fit.ts <corpus>/training [scenes]
import { writeFileSync } from 'node:fs';
import { STEP } from '../../../src/channels/band-levels.ts';
import { CUES, Cue, Cues, NO_SCORE } from '../../../src/channels/cues.ts';
import { Downmixer } from '../../../src/channels/downmix.ts';
import { FUTURE, Gate, Output, PAST, poolCues, WIDTHS } from '../../../src/channels/gate.ts';
import { PREFERRED_RATE } from '../../../src/defaults.ts';
import { loadMethod } from '../../../src/detect/methods.ts';
import { concatenate } from '../../../src/dsp/arrays.ts';
import { sigmoid } from '../../../src/dsp/scales.ts';
import { Workspace } from '../../../src/kernels/workspace.ts';
import { Random } from '../../../src/random.ts';
import { joinFrames, labelFrames, sliceFrames } from '../../../src/timeline/frames.ts';
import { readMaterial, simulateScene } from './scene.ts';

const OUT = new URL('../../../src/channels/gate-weights.json', import.meta.url);
const [STEPS, BATCH, LEARNING_RATE, WEIGHT_DECAY] = [16_000, 192, 5e-3, 0.2];
/** The share of examples without scores, as the other methods give them. */
const UNSCORED = 0.08;
/** Overlap is lost if either talker is missed, so a miss costs this many false alarms. */
const COST_OF_A_MISS = 2;

/** One channel of a scene. `voices` counts its owners who speak in each frame. */
interface Example {
  cues: Float32Array;
  voices: Uint8Array;
}

async function simulate(corpus: string, scenes: number): Promise<Example[]> {
  const material = await readMaterial(corpus, new Random(1));
  // Both bundled models, so that the gate leans on the quirks of neither.
  const methods = [await loadMethod({ model: 'default' }), await loadMethod({ model: 'fast' })];
  return Array.from({ length: scenes }, (_, index) => {
    const method = methods[index % methods.length];
    const scene = simulateScene(material, new Random(2, index));
    const channels = scene.map(({ samples }) => samples);
    const detector = method.createDetector();
    const mix = joinFrames([
      detector.push(new Downmixer(PREFERRED_RATE, scene.length).push(channels)),
      detector.flush(),
    ]);
    const cues = new Cues(method, scene.length, (from, to) => sliceFrames(mix, from, to));
    cues.push(channels);
    cues.flush();
    return scene.map(({ owners }, channel) => {
      const labels = owners.map((spans) => labelFrames(spans, STEP, mix.speech.length));
      return {
        cues: concatenate([
          new Float32Array(PAST * CUES),
          cues.queues[channel].values,
          new Float32Array(FUTURE * CUES),
        ]),
        voices: new Uint8Array(mix.speech.length).map((_, frame) => labels.reduce((sum, own) => sum + own[frame], 0)),
      };
    });
  }).flat();
}

/** Favours the hard frames, in which another channel is loud and this one holds more than its leak. */
function drawFrame(examples: readonly Example[], random: Random): Example & { frame: number } {
  const { cues, voices } = random.pick(examples);
  const frame = random.below(voices.length);
  const at = (PAST + frame) * CUES;
  const isHard = cues[at + Cue.otherLoudness] > 1.2 && cues[at + Cue.lowExcess] + cues[at + Cue.highExcess] > 0.2;
  return isHard || random.chance(0.35) ? { cues, voices, frame } : drawFrame(examples, random);
}

/** AdamW on the cross-entropy of both outputs. */
function fit(examples: readonly Example[], random: Random): Float32Array[] {
  const initial = WIDTHS.slice(1).map((width, layer) =>
    new Float32Array((WIDTHS[layer] + 1) * width).map(() => random.normal(0, WIDTHS[layer] ** -0.5)),
  );
  const gate = new Gate(initial, BATCH);
  const moments = initial.map(({ length }) => [new Float32Array(length), new Float32Array(length)]);
  const multiply = multiplier();
  const outputs = WIDTHS[WIDTHS.length - 1];
  for (let step = 1, loss = 0; step <= STEPS; step++) {
    const voices = Array.from({ length: BATCH }, (_, row) => {
      const { cues, voices, frame } = drawFrame(examples, random);
      const inputs = gate.values[0].subarray(row * WIDTHS[0], (row + 1) * WIDTHS[0]);
      poolCues(cues.subarray(frame * CUES), 1, inputs);
      if (random.chance(UNSCORED))
        for (let at = 0; at < inputs.length; at += CUES) inputs.fill(NO_SCORE, at + Cue.speech, at + CUES);
      return voices[frame];
    });
    const logits = gate.run();
    let errors: Float32Array = new Float32Array(logits.length);
    for (const [row, count] of voices.entries()) {
      for (const output of Object.values(Output)) {
        const at = row * outputs + output;
        errors[at] = sigmoid(logits[at]) - Number(count > output);
        loss -= Math.log(1 + 1e-7 - Math.abs(errors[at]));
        if (count > output) errors[at] *= COST_OF_A_MISS;
      }
    }
    const rate = LEARNING_RATE * Math.min(step / 200, 1 - step / STEPS);
    for (let layer = initial.length - 1; layer >= 0; layer--) {
      const [weights, inputs, inner, width] = [
        gate.weights[layer],
        gate.values[layer],
        WIDTHS[layer],
        WIDTHS[layer + 1],
      ];
      const biases = multiply(new Float32Array(BATCH).fill(1), errors, 1, width);
      const gradient = concatenate([multiply(inputs, errors, inner, width), biases]);
      if (layer > 0) {
        const earlier = new Float32Array(inputs.length);
        for (let at = 0; at < inputs.length; at++) {
          if (inputs[at] === 0) continue;
          const row = Math.floor(at / inner) * width;
          for (let k = 0; k < width; k++) earlier[at] += errors[row + k] * weights[(at % inner) * width + k];
        }
        errors = earlier;
      }
      const [mean, square] = moments[layer];
      for (let at = 0; at < weights.length; at++) {
        mean[at] += 0.1 * (gradient[at] - mean[at]);
        square[at] += 0.01 * (gradient[at] ** 2 - square[at]);
        weights[at] -= rate * (mean[at] / (Math.sqrt(square[at]) + 1e-6) + WEIGHT_DECAY * weights[at]);
      }
    }
    if (step % 4000 > 0) continue;
    console.log(`step ${step}: loss ${(loss / (4000 * BATCH)).toFixed(4)}`);
    loss = 0;
  }
  return gate.weights;
}

/** Gives AᵀB, for matrices with a row for each example of a batch. */
function multiplier() {
  const workspace = new Workspace();
  const size = BATCH * WIDTHS[0];
  const [a, b, c] = [0, 1, 2].map(() => workspace.reserve(4 * size)).map((at) => workspace.floats(at, size));
  return (left: Float32Array, right: Float32Array, rows: number, columns: number): Float32Array => {
    a.set(left);
    b.set(right);
    c.fill(0, 0, rows * columns);
    workspace.kernels.multiplyAdd(c.byteOffset, a.byteOffset, 1, rows, b.byteOffset, rows, BATCH, columns);
    return c.slice(0, rows * columns);
  };
}

const [corpus, scenes = '900'] = process.argv.slice(2);
const weights = fit(await simulate(corpus, Number(scenes)), new Random(3));
writeFileSync(
  OUT,
  `${JSON.stringify(weights.map((layer) => Array.from(layer, (weight) => Number(weight.toFixed(3)))))}\n`,
);
