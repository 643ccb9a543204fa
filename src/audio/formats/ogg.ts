// Not mediabunny, which drops chained streams and loses time over damage.
import { ByteReader, hasText } from '../byte-reader.ts';
import { PacketPlayer } from '../codecs/packets.ts';
import { createXiphDecoder } from '../codecs/xiph.ts';
import { AudioFault, type Track } from '../track.ts';
import { MAX_PAGE_BYTES, PacketSplitter, readPage } from './ogg-pages.ts';

/** How each codec's first packet begins, where its own header begins in it, and how many packets set it up. */
const MAPPINGS = [
  { codec: 'opus', magic: 'OpusHead', offset: 0, headerCount: 2, clock: 48000 },
  { codec: 'vorbis', magic: '\x01vorbis', offset: 0, headerCount: 3 },
  { codec: 'flac', magic: '\x7fFLAC', offset: 9, headerCount: 2 },
];

/** One link of a chain. Returns nothing unless it has exactly one Opus, Vorbis or FLAC stream. */
export async function openOgg(reader: ByteReader, preferredRate?: number): Promise<Track | undefined> {
  const headers = await readHeaders(reader);
  const decoder = headers && createXiphDecoder(headers.codec, headers.packets, preferredRate);
  if (!headers || !decoder) return undefined;
  const { sampleRate, channelCount, bitDepth, delay, lengthOf } = decoder;
  const { serial, splitter, clock = sampleRate } = headers;
  const lastGranule = await findLastGranule(reader, serial);

  return {
    sampleRate,
    channelCount,
    bitDepth,
    duration: lastGranule && Math.max(0, lastGranule / clock - delay / sampleRate),
    seekable: reader.source.size !== undefined && lengthOf !== undefined,
    async *decode(from, findings) {
      const player = new PacketPlayer(decoder, from, findings);
      const start = player.time;
      /** The time at granule 0. A stream that was joined live does not begin there. */
      let origin: number | undefined;
      let end: number | undefined;
      let isLost = false;
      let { sequence } = headers;
      let pagesEnd = reader.position;
      yield* player.play(headers.early);

      let page = await readPage(reader);
      for (; page && !page.first; page = await readPage(reader)) {
        pagesEnd = reader.position;
        if (page.serial !== serial) continue;
        isLost ||= page.sequence !== sequence + 1;
        sequence = page.sequence;
        const packets = splitter.split(page);
        const seconds = page.granule / clock;
        const statedEnd = page.last && seconds > 0 ? (origin ?? start) + seconds : Infinity;

        // Only its end places a page, so the one after a loss is given up to find the time again.
        if (!isLost || seconds <= 0 || origin === undefined) yield* player.play(packets, statedEnd);
        end = page.last ? statedEnd : undefined;
        if (seconds <= 0) continue;
        origin ??= isLost || page.last ? start : player.time - seconds;
        // Recorders of calls write nothing during silence, and let the granule run on.
        player.follow(origin + seconds, isLost);
        isLost = false;
      }
      findings.end = Math.min(player.time, end ?? Infinity);
      // Recorders often leave out the flag on the last page, so only a page that is cut off counts against the file.
      const nextByte = page ? reader.position - page.size : reader.position + reader.buffered.length;
      findings.cutOff = end === undefined && pagesEnd < nextByte;
      if (page || reader.source.size !== undefined) reader.seek(page || findings.cutOff ? nextByte : pagesEnd);
    },
  };
}

async function readHeaders(reader: ByteReader) {
  const streams: ((typeof MAPPINGS)[number] & { serial: number })[] = [];
  const splitter = new PacketSplitter();
  const packets: Uint8Array[] = [];
  for (let page = await readPage(reader); page; page = await readPage(reader)) {
    const { first, serial, sequence, body } = page;
    const mapping = first && MAPPINGS.find(({ magic }) => hasText(body, 0, magic));
    if (mapping) streams.push({ ...mapping, serial });
    if (!first && streams.length !== 1) return undefined;
    const [stream] = streams;
    if (serial !== stream?.serial) continue;
    packets.push(...splitter.split(page).map((packet) => packet.slice()));
    if (packets.length < stream.headerCount) continue;
    packets[0] = packets[0].subarray(stream.offset);
    // Audio packets may share a page with the headers.
    return { ...stream, sequence, splitter, packets, early: packets.slice(stream.headerCount) };
  }
  throw new AudioFault('the Ogg header is damaged or cut short');
}

/** The stream's last granule, unless the file ends with another stream. */
async function findLastGranule({ source, position }: ByteReader, serial: number): Promise<number | undefined> {
  if (source.size === undefined) return undefined;
  const tail = new ByteReader(source, Math.max(position, source.size - 2 * MAX_PAGE_BYTES));
  let granule: number | undefined;
  for (let page = await readPage(tail); page; page = await readPage(tail)) {
    if (page.serial === serial && page.granule >= 0) granule = page.granule;
  }
  return granule;
}
