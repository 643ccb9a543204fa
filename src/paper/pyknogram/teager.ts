import { Workspace } from '../../kernels/workspace.ts';

/** Room for the kernels to read past both ends of an array, and to round its length up to whole vectors. */
const MARGIN_BYTES = 32;

function load(signal: Float32Array, outputCount: number): { workspace: Workspace; addresses: number[] } {
  const workspace = new Workspace();
  const reserve = () => workspace.reserve(signal.byteLength + 2 * MARGIN_BYTES) + MARGIN_BYTES;
  const addresses = Array.from({ length: 1 + outputCount }, reserve);
  workspace.floats(addresses[0], signal.length).set(signal);
  return { workspace, addresses };
}

/** Ψ[x](n) = x(n)² − x(n − 1) x(n + 1), which is A² sin² Ω for a tone. Samples beyond the ends count as 0. */
export function teagerEnergy(signal: Float32Array): Float32Array {
  const { workspace, addresses } = load(signal, 1);
  const [input, energy] = addresses;
  workspace.kernels.teagerEnergy(input, signal.length, energy);
  return workspace.floats(energy, signal.length).slice();
}

/** A narrow-band signal's envelope and frequency at each sample. Both are 0 where there is no real solution. */
export interface SeparatedEnergy {
  amplitude: Float32Array;
  /** In Hz. */
  frequency: Float32Array;
}

/** Ω = arccos(1 − Ψ[x(n) − x(n − 1)] / 2Ψ[x]) and A² = Ψ[x] / sin² Ω. Samples beyond the ends count as 0. */
export function separateEnergy(signal: Float32Array, sampleRate: number): SeparatedEnergy {
  const { workspace, addresses } = load(signal, 2);
  const [input, amplitude, frequency] = addresses;
  workspace.kernels.separateEnergy(input, signal.length, amplitude, frequency);
  return {
    amplitude: workspace.floats(amplitude, signal.length).slice(),
    frequency: workspace.floats(frequency, signal.length).map((angle) => (angle * sampleRate) / (2 * Math.PI)),
  };
}
