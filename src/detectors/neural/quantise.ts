// Chooses the network's fixed-point scales, so that no input whatever can overflow a sum.
import type { Workspace } from '../../kernels/workspace.ts';
import { FEATURE_SCALE } from './features.ts';
import type { StoredLayer } from './model.ts';
import { kernelSize, type LayerShape } from './shape.ts';

/** The integers that pass between two layers. */
export interface Signal {
  /** The value that 1 stands for. */
  unit: number;
  floor: number;
  ceiling: number;
}

/** A layer's weights in a workspace, as the kernels read them. */
export interface PackedWeights {
  /** A plane for each tap. */
  taps: number;
  /** Winograd's six planes, if the layer has three taps. */
  transformed: number | undefined;
  /** What the sums are multiplied by before they are scaled. */
  factor: number;
  scaling: number;
}

const INT16_MAX = 2 ** 15 - 1;
const INT32_MAX = 2 ** 31 - 1;
/** Output channels that the kernels work on together. */
const PANEL_CHANNELS = 8;
/** Winograd's transforms multiply the weights and the sums by up to this. */
const WINOGRAD_FACTOR = 24;
/** They multiply the input by up to 8, or by 10 if it is signed. Halved features stay within ±3100. */
const ACTIVATION_CEILING = Math.floor(INT16_MAX / 8);
const FEATURE_CEILING = Math.floor(INT16_MAX / 10);
/** How far past its peak in training an output can go before it is clipped. */
const ACTIVATION_HEADROOM = 1.25;
const LOGIT_HEADROOM = 4;

/** The first layer's input, then each layer's output. */
export function planSignals(layers: readonly LayerShape[]): Signal[] {
  const peaks = layers.map(({ peak }) => peak);
  // A residual layer adds its input as it is, so a run of them shares one unit with the layer before it.
  for (let i = layers.length - 1; i > 0; i--) if (layers[i].residual) peaks[i - 1] = Math.max(peaks[i - 1], peaks[i]);
  for (let i = 1; i < layers.length; i++) if (layers[i].residual) peaks[i] = peaks[i - 1];

  const signal = (range: number, floor: number, ceiling: number) => ({ unit: range / ceiling, floor, ceiling });
  return [
    { unit: 2 / FEATURE_SCALE, floor: -FEATURE_CEILING, ceiling: FEATURE_CEILING },
    ...peaks.slice(0, -1).map((peak) => signal(peak * ACTIVATION_HEADROOM, 0, ACTIVATION_CEILING)),
    signal(peaks[peaks.length - 1] * LOGIT_HEADROOM, -INT16_MAX, INT16_MAX),
  ];
}

export function paddedChannels({ outChannels }: LayerShape): number {
  return Math.ceil(outChannels / PANEL_CHANNELS) * PANEL_CHANNELS;
}

export function usesWinograd({ taps }: LayerShape): boolean {
  return taps === 3;
}

/** Gives each output channel the finest weights that are safe. `staging` has room for the stored integers. */
export function packWeights(
  workspace: Workspace,
  layer: StoredLayer,
  { input, output, bands, staging }: { input: Signal; output: Signal; bands: number; staging: number },
): PackedWeights {
  const { kernels } = workspace;
  const size = kernelSize(layer);
  const depth = size / layer.taps;
  const channels = paddedChannels(layer);
  const planeBytes = depth * channels * 2;
  const factor = usesWinograd(layer) ? WINOGRAD_FACTOR : 1;
  const taps = workspace.reserve(layer.taps * planeBytes);
  const transformed = usesWinograd(layer) ? workspace.reserve(6 * planeBytes) : undefined;
  const scaling = workspace.reserve(bands * channels * 8);
  workspace.shorts(staging, layer.integers.length).set(layer.integers);

  const ratioForWeights = Math.floor(INT16_MAX / factor) / (INT16_MAX + 1);
  // Rounding can add a half to each weight.
  const safeSum = INT32_MAX / (factor * input.ceiling) - size / 2 - 1;
  const perUnit = output.unit > 0 ? 1 / output.unit : 0;
  const scales = workspace.floats(scaling, bands * channels * 2);
  for (let channel = 0; channel < layer.outChannels; channel++) {
    const weights = staging + channel * size * 2;
    const ratio = Math.min(ratioForWeights, safeSum / kernels.largestSum(weights, size, input.floor < 0));
    kernels.packChannel(weights, layer.taps, depth, ratio, channel, taps, planeBytes);
    const place = 2 * channel - (channel % 4);
    scales[place] = (input.unit * layer.scales[channel] * perUnit) / (ratio * factor);
    scales[place + 4] = layer.bias[channel] * perUnit;
  }
  for (let band = 1; band < bands; band++) scales.copyWithin(band * channels * 2, 0, channels * 2);
  if (transformed) kernels.transformWeights(taps, planeBytes, transformed);
  return { taps, transformed, factor, scaling };
}
