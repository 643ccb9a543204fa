// Not mediabunny, which drops chained streams and loses time over damage: see Libraries in docs/audio.md.
import { ByteReader, hasText } from '../byte-reader.ts';
import { createPacketDecoder, type PacketCodec } from '../codecs/create.ts';
import { type PacketDecoder, PacketPlayer } from '../codecs/packets.ts';
import { AudioFault, type Block, formatChangeFault, JITTER_SECONDS, type Track } from '../track.ts';
import { MAX_PAGE_BYTES, PacketSplitter, type Page, readPage } from './ogg-pages.ts';

/** How each codec's first packet begins, where its own header begins in it, and how many packets set it up. */
const MAPPINGS: { codec: PacketCodec; magic: string; offset: number; headerCount: number; clock?: number }[] = [
  { codec: 'opus', magic: 'OpusHead', offset: 0, headerCount: 2, clock: 48000 },
  { codec: 'vorbis', magic: '\x01vorbis', offset: 0, headerCount: 3 },
  { codec: 'flac', magic: '\x7fFLAC', offset: 9, headerCount: 1 },
];

const DAMAGED = 'the Ogg header is damaged or cut short';

/** One logical stream. A file may chain several, one after another. */
interface Link {
  serial: number;
  sequence: number;
  splitter: PacketSplitter;
  /** Audio packets that shared a page with the headers. */
  early: Uint8Array[];
  decoder: PacketDecoder;
  framesPerGranule: number;
}

/** The first Opus, Vorbis or FLAC stream, and those chained after it. Returns nothing if there is none. */
export async function openOgg(reader: ByteReader, preferredRate?: number): Promise<Track | undefined> {
  const firstByte = reader.position;
  const firstPage = await readPage(reader);
  if (!firstPage) throw new AudioFault(DAMAGED);
  let link = await openLink(reader, firstPage, preferredRate);
  if (!link) return undefined;
  const { sampleRate, channelCount, bitDepth, lengthOf } = link.decoder;

  return {
    sampleRate,
    channelCount,
    bitDepth,
    frameCount: await measure(reader, link, firstByte),
    seekable: reader.source.size !== undefined && lengthOf !== undefined,
    async *decode(from) {
      for (let start = 0; link; ) {
        if (link.decoder.sampleRate !== sampleRate || link.decoder.channelCount !== channelCount) {
          throw formatChangeFault(start / sampleRate);
        }
        const { end, complete, next } = yield* playLink(reader, link, new PacketPlayer(link.decoder, from, start));
        if (!next) return !complete;
        link = await openLink(reader, next, preferredRate).catch(() => undefined);
        start = end;
      }
      // A later stream could not be read.
      return true;
    },
  };
}

/** Reads the headers of the first stream with a known codec, among those that begin together at `page`. */
async function openLink(reader: ByteReader, page: Page | undefined, preferredRate?: number): Promise<Link | undefined> {
  const mappingOf = ({ body }: Page) => MAPPINGS.find(({ magic }) => hasText(body, 0, magic));
  while (page?.first && !mappingOf(page)) page = await readPage(reader);
  const mapping = page?.first && mappingOf(page);
  if (!page || !mapping) return undefined;

  const { serial } = page;
  const splitter = new PacketSplitter();
  const packets: Uint8Array[] = [];
  for (; page; page = await readPage(reader)) {
    if (page.serial !== serial) continue;
    packets.push(...splitter.split(page).map((packet) => packet.slice()));
    if (packets.length < mapping.headerCount) continue;
    const headers = [packets[0].subarray(mapping.offset), ...packets.slice(1)];
    const decoder = createPacketDecoder(mapping.codec, headers, preferredRate);
    const framesPerGranule = decoder.sampleRate / (mapping.clock ?? decoder.sampleRate);
    const early = packets.slice(mapping.headerCount);
    return { serial, sequence: page.sequence, splitter, early, decoder, framesPerGranule };
  }
  throw new AudioFault(DAMAGED);
}

/** Plays a stream until the file ends or another stream begins. */
async function* playLink(
  reader: ByteReader,
  link: Link,
  player: PacketPlayer,
): AsyncGenerator<Block, { end: number; complete: boolean; next: Page | undefined }> {
  const start = player.position;
  const jitter = JITTER_SECONDS * link.decoder.sampleRate;
  /** The frame at granule 0. A stream that was joined live does not begin there. */
  let origin: number | undefined;
  let end: number | undefined;
  let lost = false;
  let pagesEnd = reader.position;
  yield* player.play(link.early);

  let page: Page | undefined;
  for (let begun = false; ; ) {
    page = await readPage(reader);
    if (!page || (page.first && begun)) break;
    pagesEnd = reader.position;
    begun ||= !page.first;
    if (page.serial !== link.serial || end !== undefined) continue;
    lost ||= page.sequence !== link.sequence + 1;
    link.sequence = page.sequence;
    const packets = link.splitter.split(page);
    const frames = Math.round(page.granule * link.framesPerGranule);
    const statedEnd = page.last && frames > 0 ? (origin ?? start) + frames : Infinity;

    // Only its end places a page, so the one after a loss is given up to find the time again.
    if (lost && frames > 0 && origin !== undefined) player.jumpTo(origin + frames);
    else yield* player.play(packets, { end: statedEnd });
    if (frames > 0 && !page.last) {
      origin ??= lost ? start : player.position - frames;
      lost = false;
    }
    if (page.last) end = Math.min(player.position, statedEnd);
    // Recorders of calls write nothing during silence, and let the granule run on.
    if (origin !== undefined && frames > 0 && origin + frames > player.position + jitter)
      player.jumpTo(origin + frames);
  }
  // Recorders often leave out the flag on the last page, so only a page that is cut off counts against the file.
  const complete = end !== undefined || pagesEnd === reader.position + reader.buffered.length;
  return { end: end ?? player.position, complete, next: page };
}

/** The length by the last page, if that belongs to this stream. */
async function measure({ source }: ByteReader, link: Link, firstByte: number): Promise<number | undefined> {
  if (source.size === undefined) return undefined;
  const tail = new ByteReader(source, Math.max(firstByte, source.size - 2 * MAX_PAGE_BYTES));
  let granule: number | undefined;
  for (let page = await readPage(tail); page; page = await readPage(tail)) {
    if (page.serial === link.serial && page.granule >= 0) granule = page.granule;
  }
  return granule && Math.max(0, Math.round(granule * link.framesPerGranule) - link.decoder.delay);
}
