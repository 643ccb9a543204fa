import { BANDS, PLANES } from '../../../src/network/features.ts';
import { type LayerShape, type NetworkOf, outputBands, outputCount, type Task } from '../../../src/network/shape.ts';

export interface Outline {
  framesPerStep: 2 | 4;
  /** Convolutions over frequency and time. One that keeps its input's size is residual. */
  front: { channels: number; stride: number; height?: number; taps?: number }[];
  /** The width of the convolutions in time. */
  width: number;
  /** Dilations of the convolutions in time that read one tap ahead, and then of those that read only the past. */
  centred: number[];
  causal: number[];
  /** The width of a pointwise layer before the last. */
  head?: number;
}

export function shapeOf(
  task: Task,
  { framesPerStep, front, width, centred, causal, head }: Outline,
): NetworkOf<LayerShape> {
  const layers: LayerShape[] = [];
  let inChannels = framesPerStep * PLANES;
  let bands = BANDS;
  const add = (outChannels: number, settings: Partial<LayerShape>) => {
    const pointwise = { height: 1, stride: 1, padding: 0, taps: 1, dilation: 1, ahead: 0, residual: false };
    const layer = { inChannels, outChannels, ...pointwise, ...settings, peak: 0 };
    layers.push(layer);
    inChannels = outChannels;
    bands = outputBands(layer, bands);
  };

  for (const { channels, stride, height = 3, taps = 3 } of front) {
    const residual = stride === 1 && channels === inChannels;
    add(channels, { height, stride, padding: (height - 1) >> 1, taps, ahead: (taps - 1) >> 1, residual });
  }
  add(width, { height: bands });
  for (const dilation of centred) add(width, { taps: 3, dilation, ahead: 1, residual: true });
  for (const dilation of causal) add(width, { taps: 3, dilation, residual: true });
  if (head) add(head, {});
  add(outputCount(task, framesPerStep), {});
  return { framesPerStep, layers };
}
