// Scalefactor bands (ISO/IEC 11172-3, table B.8, and 13818-3, table B.2).

/** Spectral lines in a granule. */
export const LINES = 576;
export const MAX_BANDS = 39;

/** The bands of one kind of block, in the order of the bit stream: the long ones, then each short one three times. */
export interface Bands {
  readonly kind: 'long' | 'short' | 'mixed';
  readonly longCount: number;
  /** The line after each band. */
  readonly ends: Int32Array;
}

const LONG_16000 = [6, 6, 6, 6, 6, 6, 8, 10, 12, 14, 16, 20, 24, 28, 32, 38, 46, 52, 60, 68, 58, 54];
const SHORT_16000 = [4, 4, 4, 6, 8, 10, 12, 14, 18, 24, 30, 40, 18];

/** The widths of the long and of the short bands, by sample rate. */
const WIDTHS: Record<number, [number[], number[]]> = {
  8000: [
    [12, 12, 12, 12, 12, 12, 16, 20, 24, 28, 32, 40, 48, 56, 64, 76, 90, 2, 2, 2, 2, 2],
    [8, 8, 8, 12, 16, 20, 24, 28, 36, 2, 2, 2, 26],
  ],
  11025: [LONG_16000, SHORT_16000],
  12000: [LONG_16000, SHORT_16000],
  16000: [LONG_16000, SHORT_16000],
  22050: [LONG_16000, [4, 4, 4, 6, 6, 8, 10, 14, 18, 26, 32, 42, 18]],
  24000: [
    [6, 6, 6, 6, 6, 6, 8, 10, 12, 14, 16, 18, 22, 26, 32, 38, 46, 54, 62, 70, 76, 36],
    [4, 4, 4, 6, 8, 10, 12, 14, 18, 24, 32, 44, 12],
  ],
  32000: [
    [4, 4, 4, 4, 4, 4, 6, 6, 8, 10, 12, 16, 20, 24, 30, 38, 46, 56, 68, 84, 102, 26],
    [4, 4, 4, 4, 6, 8, 12, 16, 20, 26, 34, 42, 12],
  ],
  44100: [
    [4, 4, 4, 4, 4, 4, 6, 6, 8, 8, 10, 12, 16, 20, 24, 28, 34, 42, 50, 54, 76, 158],
    [4, 4, 4, 4, 6, 8, 10, 12, 14, 18, 22, 30, 56],
  ],
  48000: [
    [4, 4, 4, 4, 4, 4, 6, 6, 6, 8, 10, 12, 16, 18, 22, 28, 34, 40, 46, 54, 54, 192],
    [4, 4, 4, 4, 6, 6, 10, 12, 14, 16, 20, 26, 66],
  ],
};

export type BandTables = Record<Bands['kind'], Bands>;

export function bandTablesAt(sampleRate: number): BandTables {
  const [long, short] = WIDTHS[sampleRate];
  const bands = (kind: Bands['kind'], longCount: number, firstShort: number): Bands => {
    const ends = Int32Array.from([...long.slice(0, longCount), ...short.slice(firstShort).flatMap((w) => [w, w, w])]);
    for (let band = 1; band < ends.length; band++) ends[band] += ends[band - 1];
    return { kind, longCount, ends };
  };
  return {
    long: bands('long', long.length, short.length),
    short: bands('short', 0, 0),
    mixed: bands('mixed', sampleRate >= 32000 ? 8 : 6, 3),
  };
}

export const startOf = ({ ends }: Bands, band: number): number => (band > 0 ? ends[band - 1] : 0);
