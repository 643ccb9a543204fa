// The features and the network as JavaScript sees them: functions on the address of an object.
//
// Even the scheduling of layers is on this side, because compiling it as hot JavaScript cost a tenth of a long run.
// The hottest loops are do…while, because V8 hoists constants only out of a loop whose body is sure to run.
import { Spectra } from '../fft';
import { Features } from './features';
import { Layer, Signal } from './layer';
import { Network } from './network';

export { multiplyPlanes } from './multiply';

export function createFeatures(
  spectra: usize,
  bandTable: usize,
  bands: usize,
  meanFrames: usize,
  levelAhead: usize,
  scale: f32,
): usize {
  return changetype<usize>(new Features(changetype<Spectra>(spectra), bandTable, bands, meanFrames, levelAhead, scale));
}

export function pushFeatures(features: usize, samples: usize, frames: i32, output: usize): usize {
  return changetype<Features>(features).push(samples, frames, output);
}

export function flushFeatures(features: usize, output: usize): usize {
  return changetype<Features>(features).flush(output);
}

export function createSignal(unit: f64, floor: i32, ceiling: i32): usize {
  const signal: Signal = { unit, floor, ceiling };
  return changetype<usize>(signal);
}

export function createNetwork(): usize {
  return changetype<usize>(new Network());
}

export function addLayer(
  network: usize,
  inBands: usize,
  inChannels: usize,
  outBands: usize,
  outChannels: usize,
  height: usize,
  stride: usize,
  padding: usize,
  taps: usize,
  dilation: usize,
  past: usize,
  future: usize,
  residual: bool,
): usize {
  const layer = changetype<Network>(network).addLayer({
    inBands,
    inChannels,
    outBands,
    outChannels,
    height,
    stride,
    padding,
    taps,
    dilation,
    past,
    future,
    residual,
  });
  return changetype<usize>(layer);
}

export function setLayerWeights(
  layer: usize,
  integers: usize,
  scales: usize,
  biases: usize,
  input: usize,
  output: usize,
): void {
  changetype<Layer>(layer).setWeights(integers, scales, biases, changetype<Signal>(input), changetype<Signal>(output));
}

/** Returns the count of integers in a step of logits. */
export function closeNetwork(network: usize, batchFrames: usize): usize {
  changetype<Network>(network).close(batchFrames);
  return changetype<Network>(network).logits.stepBytes / 2;
}

export function addNetworkFrames(network: usize, frames: usize, count: i32): void {
  changetype<Network>(network).addFrames(frames, count);
}

export function drainNetwork(network: usize): void {
  changetype<Network>(network).drain();
}

export function flushNetwork(network: usize): void {
  changetype<Network>(network).flush();
}

export function countLogitSteps(network: usize): usize {
  return changetype<Network>(network).logits.length;
}

/** Empties the logits, and gives the address where they lie until the network next runs. */
export function takeLogits(network: usize): usize {
  const logits = changetype<Network>(network).logits;
  const front = logits.front;
  logits.drop(logits.length);
  return front;
}
