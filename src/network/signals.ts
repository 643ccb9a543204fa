import { FEATURE_SCALE } from './features.ts';
import type { LayerShape } from './shape.ts';

/** The integers that pass between two layers. */
export interface Signal {
  /** The value that 1 stands for. */
  unit: number;
  floor: number;
  ceiling: number;
}

const INT16_MAX = 2 ** 15 - 1;
/** Winograd's transform multiplies a layer's input by up to 8, or by 10 if it is signed. Halved features stay within ±3100. */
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
