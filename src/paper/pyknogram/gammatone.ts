import { UsageError } from '../../errors.ts';
import { Workspace } from '../../kernels/workspace.ts';

/** Channels that one SIMD vector holds. */
export const LANES = 4;
const BLOCK_LENGTH = 1024;

/** The b of a fourth-order gammatone that is one equivalent rectangular bandwidth wide, in Hz. */
export function gammatoneBandwidth(centre: number): number {
  return 1.019 * 24.7 * ((4.37 * centre) / 1000 + 1);
}

/** `count` frequencies from `low` to `high`, with equal ratios between neighbours. */
export function logSpaced(low: number, high: number, count: number): number[] {
  return Array.from({ length: count }, (_, i) => low * (high / low) ** (i / Math.max(count - 1, 1)));
}

/**
 * The real part of four complex one-pole filters in a row, factored into four second-order sections that share their
 * poles. Returns the gain that makes the response 1 at the centre, the two feedback terms and the four zeros.
 */
function design(centre: number, sampleRate: number): number[] {
  const angle = (2 * Math.PI * centre) / sampleRate;
  const radius = Math.exp((-2 * Math.PI * gammatoneBandwidth(centre)) / sampleRate);
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const zeros = [1, 3, 5, 7].map((k) => -radius * (cos + sin * Math.tan((k * Math.PI) / 8)));
  const poleDistances = (1 - radius) * Math.hypot(1 - radius * Math.cos(2 * angle), radius * Math.sin(2 * angle));
  const gain = zeros.reduce((product, zero) => (product * poleDistances) / Math.hypot(cos + zero, sin), 1);
  return [gain, 2 * radius * cos, -radius * radius, ...zeros];
}

/** Lays out filters for the kernels, and returns the address of each group of four. */
export function reserveGammatones(workspace: Workspace, centres: readonly number[], sampleRate: number): number[] {
  const bytes = Number(workspace.kernels.GAMMATONE_BYTES);
  const groups = Array.from({ length: Math.ceil(centres.length / LANES) }, () => workspace.reserve(bytes));
  centres.forEach((centre, channel) => {
    const group = workspace.floats(groups[Math.floor(channel / LANES)], bytes / 4);
    design(centre, sampleRate).forEach((value, i) => {
      group[i * LANES + (channel % LANES)] = value;
    });
  });
  return groups;
}

/** Fourth-order gammatone filters with a gain of 1 at their centres. Any chunking gives the same output. */
export class GammatoneFilterbank {
  /** In Hz. */
  readonly centres: readonly number[];
  readonly #workspace = new Workspace();
  readonly #input = this.#workspace.reserve(BLOCK_LENGTH * 4);
  readonly #output = this.#workspace.reserve(BLOCK_LENGTH * LANES * 4);
  readonly #groups: number[];

  constructor({ sampleRate, centres }: { sampleRate: number; centres: readonly number[] }) {
    if (!centres.every((centre) => centre > 0 && centre < sampleRate / 2)) {
      throw new UsageError(`every centre frequency must lie between 0 and ${sampleRate / 2} Hz`);
    }
    this.centres = [...centres];
    this.#groups = reserveGammatones(this.#workspace, centres, sampleRate);
  }

  /** The filtered samples, an array per channel. */
  push(samples: Float32Array): Float32Array[] {
    const bands = this.centres.map(() => new Float32Array(samples.length));
    const input = this.#workspace.floats(this.#input, BLOCK_LENGTH);
    const output = this.#workspace.floats(this.#output, BLOCK_LENGTH * LANES);
    for (let start = 0; start < samples.length; start += BLOCK_LENGTH) {
      const block = samples.subarray(start, start + BLOCK_LENGTH);
      input.set(block);
      this.#groups.forEach((group, index) => {
        this.#workspace.kernels.gammatone(group, this.#input, block.length, this.#output);
        bands.slice(index * LANES, (index + 1) * LANES).forEach((band, lane) => {
          for (let n = 0; n < block.length; n++) band[start + n] = output[n * LANES + lane];
        });
      });
    }
    return bands;
  }
}
