import { extractFeatures } from '../../src/network/clip-features.ts';
import { BANDS, FEATURE_SCALE, PLANES } from '../../src/network/features.ts';
import { Random } from '../../src/random.ts';

/** One layer in floating point, straight from its definition. Signals are [step][band][channel]. */
function convolve(layer, input, isLast) {
  const { inChannels, outChannels, height, stride, padding, taps, dilation, ahead, weights, bias } = layer;
  const inputBands = input[0].length;
  const bands = Math.floor((inputBands + 2 * padding - height) / stride) + 1;
  return input.map((_, step) =>
    Array.from({ length: bands }, (_, band) =>
      Float64Array.from({ length: outChannels }, (_, out) => {
        let sum = bias[out];
        for (let tap = 0; tap < taps; tap++) {
          for (let row = 0; row < height; row++) {
            const values = input[step + (tap - (taps - 1 - ahead)) * dilation]?.[band * stride + row - padding] ?? [];
            const first = ((out * taps + tap) * height + row) * inChannels;
            for (let channel = 0; channel < values.length; channel++) sum += weights[first + channel] * values[channel];
          }
        }
        return isLast ? sum : Math.max(0, sum) + (layer.residual ? input[step][band][out] : 0);
      }),
    ),
  );
}

/** Each layer's output. */
function textbookLayers({ layers, framesPerStep }, samples) {
  const features = extractFeatures(samples);
  let signal = Array.from({ length: Math.ceil(samples.length / 160 / framesPerStep) }, (_, step) =>
    Array.from({ length: BANDS }, (_, band) =>
      Float64Array.from({ length: framesPerStep * PLANES }, (_, channel) => {
        const frame = step * framesPerStep + Math.floor(channel / PLANES);
        return (features[(frame * BANDS + band) * PLANES + (channel % PLANES)] ?? 0) / FEATURE_SCALE;
      }),
    ),
  );
  return layers.map((layer, index) => {
    signal = convolve(layer, signal, index === layers.length - 1);
    return signal;
  });
}

export function textbookScores(model, samples) {
  const logits = textbookLayers(model, samples)
    .at(-1)
    .flatMap(([channels]) => [...channels]);
  const frames = Array.from({ length: Math.ceil(samples.length / 320) }, (_, frame) => {
    const [nobody, one, several] = logits.slice(3 * frame, 3 * frame + 3).map(Math.exp);
    return { speech: 1 - nobody / (nobody + one + several), overlap: several / (nobody + one + several) };
  });
  const radius = (model.smoothing - 1) / 2;
  const smoothed = (field) =>
    frames.map((_, frame) => {
      const near = frames.slice(Math.max(0, frame - radius), frame + radius + 1);
      return near.reduce((sum, scores) => sum + scores[field], 0) / near.length;
    });
  const { slope, offset } = model.calibration;
  return {
    overlap: smoothed('overlap').map((p) => 1 / (1 + Math.exp(-slope * Math.log(p / (1 - p)) - offset))),
    speech: smoothed('speech'),
  };
}

/** A model with random weights, whose peaks are those on `samples`. A shape gives what differs from a 1 × 1 layer. */
export function randomModel(framesPerStep, shapes, samples) {
  const random = new Random(framesPerStep, shapes.length);
  const plain = { height: 1, stride: 1, padding: 0, taps: 1, dilation: 1, ahead: 0, residual: false, peak: 0 };
  let inChannels = framesPerStep * PLANES;
  const layers = shapes.map((shape) => {
    const layer = { ...plain, inChannels, outChannels: inChannels, ...shape };
    const size = layer.taps * layer.height * inChannels;
    const deviation = (layer.residual ? 0.5 : 1.4) / Math.sqrt(size);
    inChannels = layer.outChannels;
    return {
      ...layer,
      weights: Float32Array.from({ length: size * layer.outChannels }, () => random.normal(0, deviation)),
      bias: Float32Array.from({ length: layer.outChannels }, () => random.normal(0, 0.2)),
    };
  });
  const model = {
    framesPerStep,
    layers,
    task: 'overlap',
    smoothing: 5,
    calibration: { slope: 1.2, offset: -0.3 },
    threshold: 0.4,
    presets: { precision: 0.7, recall: 0.2 },
  };
  for (const [index, output] of textbookLayers(model, samples).entries()) {
    layers[index].peak = output.flat().reduce((peak, values) => Math.max(peak, ...values.map(Math.abs)), 0);
  }
  return model;
}
