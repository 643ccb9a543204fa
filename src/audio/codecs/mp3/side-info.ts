// The side information of a frame (ISO/IEC 11172-3 and 13818-3, section 2.4.1.7).
import { type Bands, type BandTables, LINES } from './bands.ts';
import { BitReader } from './bit-reader.ts';
import type { FrameHeader } from './header.ts';
import { FIRST_QUADRUPLE_TABLE } from './huffman.ts';
import { BLOCK_TYPE } from './matrices.ts';

/** How one channel's 576 lines are coded. */
export interface Granule {
  /** Of scalefactors and Huffman codes together. */
  bits: number;
  globalGain: number;
  scalefacCompress: number;
  /** A bit for each group of bands that keeps the first granule's scalefactors, from bit 3 down. */
  reuse: number;
  blockType: number;
  /** The lowest subbands have normal blocks, whatever the others have. */
  mixed: boolean;
  bands: Bands;
  /** The Huffman table of each region of pairs, and the line after it. */
  tables: number[];
  regionEnds: number[];
  quadrupleTable: number;
  subblockGains: number[];
  preflag: number;
  scalefacScale: number;
}

export interface SideInfo {
  /** How many bytes before the frame's own its main data begins. */
  mainDataBegin: number;
  /** In time, and at each time by channel. */
  granules: Granule[];
}

const NO_GAINS = [0, 0, 0];

export function parseSideInfo(frame: Uint8Array, header: FrameHeader, tables: BandTables): SideInfo {
  const { mpeg1, channelCount } = header;
  const bits = new BitReader(frame, 8 * header.sideInfoAt);
  const mainDataBegin = bits.read(mpeg1 ? 9 : 8);
  const privateBits = !mpeg1 ? channelCount : channelCount === 1 ? 5 : 3;
  bits.position += privateBits;
  const reuse = mpeg1 ? [bits.read(4), bits.read(channelCount === 2 ? 4 : 0)] : [];
  const granules: Granule[] = [];
  for (let channel = 0; channel < channelCount; channel++) granules.push(parseGranule(bits, mpeg1, tables, 0));
  for (let channel = 0; mpeg1 && channel < channelCount; channel++) {
    granules.push(parseGranule(bits, mpeg1, tables, reuse[channel]));
  }
  return { mainDataBegin, granules };
}

function parseGranule(reader: BitReader, mpeg1: boolean, bandTables: BandTables, reuse: number): Granule {
  const bits = reader.read(12);
  const pairsEnd = Math.min(LINES, 2 * reader.read(9));
  const globalGain = reader.read(8);
  const scalefacCompress = reader.read(mpeg1 ? 4 : 9);
  const switched = reader.read(1) === 1;
  const blockType = switched ? reader.read(2) : BLOCK_TYPE.normal;
  const mixed = switched && reader.read(1) === 1;
  const bands = blockType !== BLOCK_TYPE.short ? bandTables.long : mixed ? bandTables.mixed : bandTables.short;
  const tables = [reader.read(5), reader.read(5), switched ? 0 : reader.read(5)];
  const subblockGains = switched ? [reader.read(3), reader.read(3), reader.read(3)] : NO_GAINS;
  const firstRegionBands = !switched ? reader.read(4) + 1 : bands.kind === 'short' ? 9 : 8;
  const twoRegionBands = switched ? bands.ends.length : firstRegionBands + reader.read(3) + 1;
  const endOf = (count: number) => Math.min(pairsEnd, bands.ends[Math.min(count, bands.ends.length) - 1]);
  return {
    bits,
    globalGain,
    scalefacCompress,
    reuse: bands.kind === 'long' ? reuse : 0,
    blockType,
    mixed,
    bands,
    tables,
    regionEnds: [endOf(firstRegionBands), endOf(twoRegionBands), pairsEnd],
    subblockGains,
    preflag: mpeg1 ? reader.read(1) : 0,
    scalefacScale: reader.read(1),
    quadrupleTable: FIRST_QUADRUPLE_TABLE + reader.read(1),
  };
}
