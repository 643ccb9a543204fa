// Scalefactors (ISO/IEC 11172-3, section 2.4.2.7, and 13818-3, section 2.4.3.2).
import { type Bands, MAX_BANDS } from './bands.ts';
import type { BitReader } from './bit-reader.ts';
import type { Granule } from './side-info.ts';

/** How many bands each of the four groups has. */
type GroupSizes = Record<Bands['kind'], number[]>;

const MPEG1_GROUPS: GroupSizes = { long: [6, 5, 5, 5], short: [9, 9, 6, 12], mixed: [8, 9, 6, 12] };
/** The bits of a scalefactor in the first two groups, and in the last two. */
const MPEG1_LOW_WIDTHS = [0, 0, 0, 0, 3, 1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4];
const MPEG1_HIGH_WIDTHS = [0, 1, 2, 3, 0, 1, 2, 3, 1, 2, 3, 1, 2, 3, 2, 3];

/** MPEG-2 packs the groups' widths as the digits of one number, whose range says in which radices. */
interface Packing extends GroupSizes {
  from: number;
  radices: number[];
}
const PREEMPHASISED_FROM = 500;
const MPEG2_PACKINGS: Packing[] = [
  {
    from: PREEMPHASISED_FROM,
    radices: [4, 3, 1, 1],
    long: [11, 10, 0, 0],
    short: [18, 18, 0, 0],
    mixed: [15, 18, 0, 0],
  },
  { from: 400, radices: [5, 5, 4, 1], long: [6, 5, 7, 3], short: [9, 9, 12, 6], mixed: [6, 9, 12, 6] },
  { from: 0, radices: [5, 5, 4, 4], long: [6, 5, 5, 5], short: [9, 9, 9, 9], mixed: [6, 9, 9, 9] },
];
const INTENSITY_PACKINGS: Packing[] = [
  { from: 244, radices: [4, 3, 1, 1], long: [8, 8, 5, 0], short: [15, 12, 9, 0], mixed: [6, 18, 9, 0] },
  { from: 180, radices: [4, 4, 4, 1], long: [6, 6, 6, 3], short: [12, 9, 9, 6], mixed: [6, 12, 9, 6] },
  { from: 0, radices: [5, 6, 6, 1], long: [7, 7, 7, 0], short: [12, 12, 12, 0], mixed: [6, 15, 12, 0] },
];

const PREEMPHASIS = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 3, 3, 3, 2, 0];
const UNITY_GAIN = 210;
const LOWEST_STEP = -400;
/** 2^(step / 4), from the lowest step up. */
const GAINS = Float32Array.from({ length: 256 - UNITY_GAIN - LOWEST_STEP }, (_, i) => 2 ** ((i + LOWEST_STEP) / 4));

/** One channel's scalefactors, which its next granule may keep. */
export class Scalefactors {
  /** By band. */
  readonly values = new Uint8Array(MAX_BANDS);
  /** The bits that each was coded in. */
  readonly widths = new Uint8Array(MAX_BANDS);
  #preflag = 0;

  readMpeg1(bits: BitReader, granule: Granule): void {
    const low = MPEG1_LOW_WIDTHS[granule.scalefacCompress];
    const high = MPEG1_HIGH_WIDTHS[granule.scalefacCompress];
    this.#preflag = granule.preflag;
    this.#read(bits, MPEG1_GROUPS[granule.bands.kind], [low, low, high, high], granule.reuse);
  }

  /** With `positions`, the scalefactors are also those of intensity stereo. */
  readMpeg2(bits: BitReader, { scalefacCompress, bands }: Granule, positions: boolean): void {
    const packed = positions ? scalefacCompress >> 1 : scalefacCompress;
    const packing = (positions ? INTENSITY_PACKINGS : MPEG2_PACKINGS).find(({ from }) => packed >= from) as Packing;
    const widths = [0, 0, 0, 0];
    for (let group = 3, rest = packed - packing.from; group >= 0; group--) {
      widths[group] = rest % packing.radices[group];
      rest = Math.floor(rest / packing.radices[group]);
    }
    this.#preflag = packed >= PREEMPHASISED_FROM ? 1 : 0;
    this.#read(bits, packing[bands.kind], widths, 0);
  }

  /** What each band's lines are multiplied by. */
  writeGains({ bands, globalGain, scalefacScale, subblockGains }: Granule, gains: Float32Array): void {
    const { longCount, ends } = bands;
    for (let band = 0; band < ends.length; band++) {
      const isLong = band < longCount;
      const scalefactor = this.values[band] + (isLong ? this.#preflag * PREEMPHASIS[band] : 0);
      const windowSteps = isLong ? 0 : 8 * subblockGains[(band - longCount) % 3];
      gains[band] = GAINS[globalGain - UNITY_GAIN - windowSteps - (scalefactor << (1 + scalefacScale)) - LOWEST_STEP];
    }
  }

  #read(bits: BitReader, sizes: number[], widths: number[], reuse: number): void {
    let band = 0;
    for (let group = 0; group < 4; group++) {
      const end = band + sizes[group];
      if (reuse & (8 >> group)) band = end;
      for (; band < end; band++) {
        this.values[band] = bits.read(widths[group]);
        this.widths[band] = widths[group];
      }
    }
    for (; band < MAX_BANDS; band++) this.values[band] = 0;
  }
}
