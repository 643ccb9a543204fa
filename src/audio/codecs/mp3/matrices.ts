// The filter bank of layer III (ISO/IEC 11172-3, section 2.4.3.4) as matrices, a row after another.

export const SUBBANDS = 32;
/** Lines of a subband, and its samples, in a granule. */
export const SLOTS = 18;
export const BLOCK_TYPE = { normal: 0, start: 1, short: 2, stop: 3 };

/** The synthesis window's D[0] to D[256], times 65,536 (table B.3). The rest follows by symmetry. */
const HALF_WINDOW = [
  0, -1, -1, -1, -1, -1, -1, -2, -2, -2, -2, -3, -3, -4, -4, -5, -5, -6, -7, -7, -8, -9, -10, -11, -13, -14, -16, -17,
  -19, -21, -24, -26, -29, -31, -35, -38, -41, -45, -49, -53, -58, -63, -68, -73, -79, -85, -91, -97, -104, -111, -117,
  -125, -132, -139, -147, -154, -161, -169, -176, -183, -190, -196, -202, -208, 213, 218, 222, 225, 227, 228, 228, 227,
  224, 221, 215, 208, 200, 189, 177, 163, 146, 127, 106, 83, 57, 29, -2, -36, -72, -111, -153, -197, -244, -294, -347,
  -401, -459, -519, -581, -645, -711, -779, -848, -919, -991, -1064, -1137, -1210, -1283, -1356, -1428, -1498, -1567,
  -1634, -1698, -1759, -1817, -1870, -1919, -1962, -2001, -2032, -2057, -2075, -2085, -2087, -2080, -2063, 2037, 2000,
  1952, 1893, 1822, 1739, 1644, 1535, 1414, 1280, 1131, 970, 794, 605, 402, 185, -45, -288, -545, -814, -1095, -1388,
  -1692, -2006, -2330, -2663, -3004, -3351, -3705, -4063, -4425, -4788, -5153, -5517, -5879, -6237, -6589, -6935, -7271,
  -7597, -7910, -8209, -8491, -8755, -8998, -9219, -9416, -9585, -9727, -9838, -9916, -9959, -9966, -9935, -9863, -9750,
  -9592, -9389, -9139, -8840, -8492, -8092, -7640, -7134, 6574, 5959, 5288, 4561, 3776, 2935, 2037, 1082, 70, -998,
  -2122, -3300, -4533, -5818, -7154, -8540, -9975, -11455, -12980, -14548, -16155, -17799, -19478, -21189, -22929,
  -24694, -26482, -28289, -30112, -31947, -33791, -35640, -37489, -39336, -41176, -43006, -44821, -46617, -48390,
  -50137, -51853, -53534, -55178, -56778, -58333, -59838, -61289, -62684, -64019, -65290, -66494, -67629, -68692,
  -69679, -70590, -71420, -72169, -72835, -73415, -73908, -74313, -74630, -74856, -74992, 75038,
];

function matrix(rows: number, columns: number, at: (row: number, column: number) => number): Float32Array {
  const values = new Float32Array(rows * columns);
  for (let i = 0; i < values.length; i++) values[i] = at(Math.floor(i / columns), i % columns);
  return values;
}

const imdct = (size: number, line: number, time: number) =>
  Math.cos((Math.PI / (2 * size)) * (2 * time + 1 + size / 2) * (2 * line + 1));
const sine = (size: number, time: number) => Math.sin((Math.PI / size) * (time + 0.5));
const startWindow = (time: number) =>
  time < 18 ? sine(36, time) : time < 24 ? 1 : time < 30 ? sine(12, time - 18) : 0;

/** From a subband's 18 lines to its 36 windowed samples. A short block's lines take turns among its three windows. */
export function blockMatrix(blockType: number): Float32Array {
  return matrix(SLOTS, 2 * SLOTS, (line, time) => {
    if (blockType === BLOCK_TYPE.normal) return imdct(36, line, time) * sine(36, time);
    if (blockType === BLOCK_TYPE.start) return imdct(36, line, time) * startWindow(time);
    if (blockType === BLOCK_TYPE.stop) return imdct(36, line, time) * startWindow(35 - time);
    const local = time - 6 - 6 * (line % 3);
    return local >= 0 && local < 12 ? imdct(12, Math.floor(line / 3), local) * sine(12, local) : 0;
  });
}

/** Which of the output's samples are made: every `step`-th, from `phase` on. */
export interface Decimation {
  step: number;
  phase: number;
}

/** From the subbands' samples to the standard's vector V, in rows that are padded to `columns`. */
export function modulationMatrix({ step, phase }: Decimation, columns: number): Float32Array {
  return matrix(SUBBANDS / step, columns, (subband, column) =>
    Math.cos(((16 + column * step + phase) * (2 * subband + 1) * Math.PI) / 64),
  );
}

/** The window, with a row for each of the 16 vectors that it spans. */
export function windowMatrix({ step, phase }: Decimation): Float32Array {
  return matrix(16, SUBBANDS / step, (row, column) => {
    const i = SUBBANDS * row + column * step + phase;
    return (i <= 256 ? HALF_WINDOW[i] : i % 64 === 0 ? HALF_WINDOW[512 - i] : -HALF_WINDOW[512 - i]) / 65536;
  });
}
