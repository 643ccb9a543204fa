// What a network is apart from its weights, and which networks the engine can run.
import { BANDS, HOP, PLANES, SAMPLE_RATE } from './features.ts';

/** A convolution over frequency and time. Every layer but the last ends in a ReLU. */
export interface LayerShape {
  inChannels: number;
  outChannels: number;
  /** The kernel's size in frequency. */
  height: number;
  /** In frequency. */
  stride: number;
  /** Zeros on each side in frequency. */
  padding: number;
  /** The kernel's size in time. The input is zero before the first step and after the last. */
  taps: number;
  dilation: number;
  /** How many taps lie in the future: tap k reads step t + (k − (taps − 1 − ahead)) · dilation. */
  ahead: number;
  /** Whether the output is in + relu(conv(in)). */
  residual: boolean;
  /** The largest |output| seen in training, which sets the output's fixed-point scale. */
  peak: number;
}

export interface NetworkOf<L extends LayerShape> {
  /** 10 ms frames that stack into one step of the network, as channel = frame · PLANES + plane. */
  framesPerStep: 2 | 4;
  layers: L[];
}

/** Its last layer gives a step's embedding. The mean over any stretch is that stretch's. */
export interface SpeakerModelOf<L extends LayerShape> extends NetworkOf<L> {
  task: 'speakers';
}

/** Its last layer gives the logits of nobody, one and several for each 20 ms, as channel = subframe · CLASSES + class. */
export interface OverlapModelOf<L extends LayerShape> extends NetworkOf<L> {
  task: 'overlap';
  /** An odd count of 20 ms frames over which the probabilities are averaged. */
  smoothing: number;
  /** overlap = sigmoid(slope · logit(p) + offset), after smoothing. */
  calibration: { slope: number; offset: number };
  threshold: number;
  presets: { precision: number; recall: number };
}

export type ModelOf<L extends LayerShape> = OverlapModelOf<L> | SpeakerModelOf<L>;
export type Task = ModelOf<LayerShape>['task'];

/** Numbers in an embedding of a voice. */
export const EMBEDDING_SIZE = 64;
export const CLASSES = 3;
/** 10 ms feature frames in a 20 ms score frame. */
export const FRAMES_PER_SCORE = 2;
/** Hidden layers' widths are multiples of this. */
const CHANNEL_MULTIPLE = 8;

const MAX_LAYERS = 64;
const MAX_SMOOTHING = 255;
/** Weights for each output channel. More would leave too few bits for each in a 32-bit sum. */
const MAX_KERNEL_SIZE = 16_384;
/** Values in the steps that a kernel spans, which bounds the memory. */
const MAX_SPANNED_VALUES = 2 ** 18;
/** Trained layers peak between about 1 and 100. Far from its true peak, a layer's 12 bits hold nothing. */
const PEAKS = { least: 0.01, most: 10_000 };
const RANGES = {
  inChannels: [1, 1024],
  outChannels: [1, 1024],
  height: [1, BANDS],
  stride: [1, BANDS],
  padding: [0, 16],
  taps: [1, 16],
  dilation: [1, 256],
  ahead: [0, 15],
} as const;

/** Weights for each output channel. */
export function kernelSize({ taps, height, inChannels }: LayerShape): number {
  return taps * height * inChannels;
}

export function outputBands({ height, stride, padding }: LayerShape, inputBands: number): number {
  return Math.floor((inputBands + 2 * padding - height) / stride) + 1;
}

/** Millions of multiplications and additions that plain convolutions would spend on a second of audio. */
export function megaflops({ framesPerStep, layers }: NetworkOf<LayerShape>): number {
  let bands = BANDS;
  let products = 0;
  for (const layer of layers) {
    bands = outputBands(layer, bands);
    products += bands * layer.outChannels * kernelSize(layer);
  }
  return (2 * products * SAMPLE_RATE) / (HOP * framesPerStep) / 1e6;
}

/** Steps of input before and after the present one that a layer reads. */
export function reach({ taps, ahead, dilation }: LayerShape): { past: number; future: number } {
  return { past: (taps - 1 - ahead) * dilation, future: ahead * dilation };
}

/** Channels that the last layer gives. */
export const outputCount = (task: Task, framesPerStep: number): number =>
  task === 'speakers' ? EMBEDDING_SIZE : (CLASSES * framesPerStep) / FRAMES_PER_SCORE;

/** Why the engine could not run this model, if there is a reason. The model may be any parsed JSON. */
export function findFault(model: ModelOf<LayerShape>): string | undefined {
  const { task, framesPerStep, layers } = model;
  if (framesPerStep !== 2 && framesPerStep !== 4) return 'framesPerStep must be 2 or 4';
  const scoringFault = model.task === 'overlap' && findScoringFault(model);
  if (scoringFault) return scoringFault;
  if (!Array.isArray(layers) || !isWithin(layers.length, 1, MAX_LAYERS))
    return `there must be 1 to ${MAX_LAYERS} layers`;

  let bands = BANDS;
  let channels = framesPerStep * PLANES;
  for (const [index, layer] of layers.entries()) {
    const fault = findLayerFault(layer, bands, channels, index > 0 && index < layers.length - 1);
    if (fault) return `layer ${index + 1} ${fault}`;
    if (index < layers.length - 1 && layer.outChannels % CHANNEL_MULTIPLE !== 0) {
      return `layer ${index + 1} must have a multiple of ${CHANNEL_MULTIPLE} output channels`;
    }
    bands = outputBands(layer, bands);
    channels = layer.outChannels;
  }
  const outputs = outputCount(task, framesPerStep);
  if (bands !== 1 || channels !== outputs) return `the last layer must give one band of ${outputs} channels`;
}

function findScoringFault({
  smoothing,
  calibration,
  threshold,
  presets,
}: OverlapModelOf<LayerShape>): string | undefined {
  if (!isWithin(smoothing, 1, MAX_SMOOTHING) || smoothing % 2 === 0) {
    return `smoothing must be an odd count up to ${MAX_SMOOTHING}`;
  }
  if (!(isPositive(calibration?.slope) && Number.isFinite(calibration.offset))) {
    return 'calibration needs a positive slope and a finite offset';
  }
  if (![threshold, presets?.precision, presets?.recall].every((value) => isPositive(value) && value <= 1)) {
    return 'the threshold and the presets must be above 0 and at most 1';
  }
}

function findLayerFault(layer: LayerShape, bands: number, channels: number, isInner: boolean): string | undefined {
  for (const [field, [low, high]] of Object.entries(RANGES)) {
    if (!isWithin(layer?.[field as keyof typeof RANGES], low, high)) return `needs ${field} from ${low} to ${high}`;
  }
  if (!(Number.isFinite(layer.peak) && layer.peak >= PEAKS.least && layer.peak <= PEAKS.most)) {
    return `needs a peak from ${PEAKS.least} to ${PEAKS.most}`;
  }
  if (layer.inChannels !== channels) return `takes ${layer.inChannels} channels but is given ${channels}`;
  if (layer.ahead >= layer.taps) return 'has no tap on the present step';
  if (layer.padding >= layer.height) return 'has padding as high as its kernel';
  if (outputBands(layer, bands) < 1) return `is higher than its ${bands} bands`;
  const spannedValues = layer.taps * layer.dilation * bands * Math.max(channels, layer.outChannels);
  if (kernelSize(layer) > MAX_KERNEL_SIZE || spannedValues > MAX_SPANNED_VALUES) return 'is too large';
  if (typeof layer.residual !== 'boolean') return 'needs residual to be true or false';
  const keepsShape = layer.outChannels === channels && layer.stride === 1 && outputBands(layer, bands) === bands;
  if (layer.residual && !(isInner && keepsShape)) return 'cannot be residual: it is first or last, or changes shape';
}

function isWithin(value: number, low: number, high: number): boolean {
  return Number.isInteger(value) && value >= low && value <= high;
}

function isPositive(value: number): boolean {
  return Number.isFinite(value) && value > 0;
}
