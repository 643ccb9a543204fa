import { Pool } from '../../pool.ts';
import type { PacketDecoder } from '../packets.ts';
import { type Bands, type BandTables, bandTablesAt, LINES, startOf } from './bands.ts';
import { BitReader } from './bit-reader.ts';
import { FilterBank } from './filter-bank.ts';
import { type FrameHeader, parseFrameHeader } from './header.ts';
import { LINBITS } from './huffman.ts';
import { undoIntensityStereo } from './intensity.ts';
import { Mp3Memory } from './memory.ts';
import { Scalefactors } from './scalefactors.ts';
import { type Granule, parseSideInfo } from './side-info.ts';

/** How far back a frame's main data may begin. */
const RESERVOIR_BYTES = 511;
/** Half the rate aliases near its top, so it must exceed the rate that is wanted by this factor. */
const HALF_RATE_MARGIN = 1.25;

const memories = new Pool<Mp3Memory>();

/**
 * MPEG layer III, a frame at a time. Where the caller wants a much lower rate, only the lower half of the spectrum is
 * decoded, at half the rate.
 */
export class Mp3Decoder implements PacketDecoder {
  readonly sampleRate: number;
  readonly channelCount: number;
  readonly delay: number;
  /** Samples of the stream for each one that is decoded. */
  readonly step: number;
  readonly #frameLength: number;
  readonly #poolKey: string;
  readonly #memory: Mp3Memory;
  readonly #bands: BandTables;
  readonly #scalefactors = [new Scalefactors(), new Scalefactors()];
  readonly #filterBanks: FilterBank[];
  readonly #output: Float32Array[];
  #heldBytes = 0;

  /** `delay` counts samples of the stream. */
  constructor(first: FrameHeader, delay: number, preferredRate = first.sampleRate) {
    const step = first.sampleRate / 2 >= HALF_RATE_MARGIN * preferredRate ? 2 : 1;
    const phase = delay % step;
    this.step = step;
    this.sampleRate = first.sampleRate / step;
    this.channelCount = first.channelCount;
    this.delay = (delay - phase) / step;
    this.#frameLength = first.length / step;
    this.#poolKey = `${step} ${phase}`;
    this.#memory = memories.take(this.#poolKey) ?? new Mp3Memory({ step, phase });
    this.#bands = bandTablesAt(first.sampleRate);
    this.#filterBanks = [0, 1].map((channel) => new FilterBank(this.#memory, channel));
    this.#output = this.#memory.channels.map(({ output }) => output.subarray(0, this.#frameLength));
  }

  lengthOf(): number {
    return this.#frameLength;
  }

  /** `frame` is whole, with a valid header at the stream's rate. */
  decode(frame: Uint8Array): Float32Array[] {
    const header = parseFrameHeader(frame) as FrameHeader;
    const { mainDataBegin, granules } = parseSideInfo(frame, header, this.#bands);
    const start = this.#addMainData(frame.subarray(header.mainDataAt)) - mainDataBegin;
    // Data that began before the stream was joined is missing, and reads as no bits at all.
    const bits = new BitReader(this.#memory.mainData, 8 * (start < 0 ? this.#heldBytes : start));

    for (let first = 0, offset = 0; first < granules.length; first += header.channelCount) {
      let lineCount = 0;
      for (let channel = 0; channel < header.channelCount; channel++) {
        lineCount = Math.max(lineCount, this.#readLines(bits, header, granules[first + channel], channel));
      }
      const { lines, kernels } = this.#memory;
      if (header.intensity) undoIntensityStereo(lines, header, granules[first + 1], this.#scalefactors[1]);
      else if (header.midSide) kernels.undoMp3MidSide(lines[0].byteOffset, lines[1].byteOffset, lineCount);
      for (let channel = 0; channel < header.channelCount; channel++) {
        this.#filterBanks[channel].synthesise(granules[first + channel], lineCount, offset);
      }
      offset += LINES / this.step;
    }
    return this.#inOwnChannels(header.channelCount);
  }

  close(): void {
    memories.giveBack(this.#memory, this.#poolKey);
  }

  /** Appends to the reservoir, and returns where the new bytes begin. */
  #addMainData(bytes: Uint8Array): number {
    const { mainData, mirrorEnd, kernels } = this.#memory;
    const kept = Math.min(this.#heldBytes, RESERVOIR_BYTES);
    mainData.copyWithin(0, this.#heldBytes - kept, this.#heldBytes).set(bytes, kept);
    this.#heldBytes = kept + bytes.length;
    kernels.mirrorBytes(mainData.byteOffset, this.#heldBytes, mirrorEnd);
    return kept;
  }

  /** Reads one channel's spectrum, and returns the line from which it is zero. */
  #readLines(bits: BitReader, header: FrameHeader, granule: Granule, channel: number): number {
    const { kernels, unscaled, gains, bandEnds, lines } = this.#memory;
    const end = Math.min(bits.position + granule.bits, 8 * this.#heldBytes);
    const scalefactors = this.#scalefactors[channel];
    if (header.mpeg1) scalefactors.readMpeg1(bits, granule);
    else scalefactors.readMpeg2(bits, granule, header.intensity && channel === 1);

    const wanted = this.step === 1 || header.intensity ? LINES : lowerHalfOf(granule.bands);
    const count = this.#decodeHuffman(bits.position, end, granule, wanted);
    bits.position = end;
    scalefactors.writeGains(granule, gains);
    bandEnds.set(granule.bands.ends);
    lines[channel].fill(0);
    kernels.scaleMp3Bands(unscaled.byteOffset, lines[channel].byteOffset, count, bandEnds.byteOffset, gains.byteOffset);
    return count;
  }

  /** Decodes up to `wanted` lines from the bits between `position` and `end`, and returns how many there were. */
  #decodeHuffman(position: number, end: number, granule: Granule, wanted: number): number {
    const { kernels, mirrorEnd, lookups, powers, unscaled } = this.#memory;
    unscaled.fill(0);
    let line = 0;
    for (let region = 0; region < 3; region++) {
      const table = granule.tables[region];
      const lookup = lookups[table];
      const count = Math.min(wanted, granule.regionEnds[region]) - line;
      if (lookup !== undefined) {
        const target = unscaled.byteOffset + 4 * line;
        position = kernels.decodeMp3Pairs(
          mirrorEnd,
          position,
          end,
          lookup,
          LINBITS[table],
          powers.byteOffset,
          target,
          count,
        );
      }
      line += count;
    }
    const lookup = lookups[granule.quadrupleTable] as number;
    const target = unscaled.byteOffset + 4 * line;
    return line + kernels.decodeMp3Quadruples(mirrorEnd, position, end, lookup, target, wanted - line);
  }

  /** A stream may change between mono and stereo. */
  #inOwnChannels(frameChannels: number): Float32Array[] {
    const [left, right] = this.#output;
    if (this.channelCount === 2) return frameChannels === 2 ? this.#output : [left, left];
    if (frameChannels === 2) for (let i = 0; i < left.length; i++) left[i] = (left[i] + right[i]) / 2;
    return [left];
  }
}

/** The lines to read for the lower half of the spectrum. A short band is of use only with all three of its windows. */
function lowerHalfOf(bands: Bands): number {
  if (bands.kind === 'long') return LINES / 2;
  let band = bands.longCount;
  while (startOf(bands, band) < LINES / 2) band += 3;
  return startOf(bands, band);
}
