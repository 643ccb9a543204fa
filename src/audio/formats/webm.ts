// Not mediabunny, which keeps an encoder's padding and cannot tell a cut file: see Libraries in docs/audio.md.
import { type ByteReader, viewOf } from '../byte-reader.ts';
import { createPacketDecoder, type PacketCodec } from '../codecs/create.ts';
import { BATCH_PACKETS, PacketPlayer } from '../codecs/packets.ts';
import { AudioFault, type Block, JITTER_SECONDS, type Track } from '../track.ts';
import type { OpenOptions } from '../types.ts';
import { childrenOf, LACING, MAX_HEADER_BYTES, parseElementHeader, parseUnsigned, parseVint, unlace } from './ebml.ts';

/** Element IDs (RFC 9559, section 5). */
const ID = {
  segment: 0x18538067,
  info: 0x1549a966,
  timestampScale: 0x2ad7b1,
  duration: 0x4489,
  tracks: 0x1654ae6b,
  trackEntry: 0xae,
  trackNumber: 0xd7,
  trackType: 0x83,
  codecId: 0x86,
  codecPrivate: 0x63a2,
  contentEncodings: 0x6d80,
  cluster: 0x1f43b675,
  timestamp: 0xe7,
  simpleBlock: 0xa3,
  blockGroup: 0xa0,
  block: 0xa1,
  discardPadding: 0x75a2,
};
const AUDIO_TRACK = 2;
const CODECS = new Map<string, PacketCodec>([
  ['A_OPUS', 'opus'],
  ['A_VORBIS', 'vorbis'],
  ['A_FLAC', 'flac'],
]);
/** Elements whose children are read as if they stood alone, so that their sizes, often unknown, do not matter. */
const ENTERED = [ID.segment, ID.cluster, ID.blockGroup];
const MAX_ELEMENT_BYTES = 1 << 22;

interface Header {
  /** Seconds a tick. */
  tick: number;
  duration?: number;
  /** The byte at which the segment says it ends. */
  end?: number;
  tracks: Map<number, Uint8Array>[];
  audio?: Map<number, Uint8Array>;
}

/** The first audio track of a WebM or Matroska file, if it is Opus, Vorbis or FLAC. */
export async function openWebm(
  reader: ByteReader,
  { preferredRate, track = 1 }: OpenOptions,
): Promise<Track | undefined> {
  const header = await readHeader(reader);
  if (header) header.audio = header.tracks[track - 1];
  const field = (id: number) => header?.audio?.get(id) ?? new Uint8Array();
  const codec = CODECS.get(new TextDecoder().decode(field(ID.codecId)));
  if (!header || !codec || header.audio?.has(ID.contentEncodings)) return undefined;

  const setup = unlace(field(ID.codecPrivate), codec === 'vorbis' ? LACING.xiph : LACING.none);
  const decoder = createPacketDecoder(codec, setup, preferredRate);
  const { sampleRate, channelCount, bitDepth } = decoder;
  const trackNumber = parseUnsigned(field(ID.trackNumber));
  const frameCount = Math.round((header.duration ?? 0) * header.tick * sampleRate);
  return {
    sampleRate,
    channelCount,
    bitDepth,
    audioTracks: header.tracks.map((each) => ({
      name: each.has(0x536e) ? new TextDecoder().decode(each.get(0x536e)) : undefined,
    })),
    frameCount: Number.isSafeInteger(frameCount) && frameCount > 0 ? frameCount : undefined,
    seekable: reader.source.size !== undefined && decoder.lengthOf !== undefined,
    decode: (from) => playClusters(reader, header, trackNumber, new PacketPlayer(decoder, from), sampleRate),
  };
}

/** Reads up to the first cluster. Returns nothing if the tracks have not been listed by then. */
async function readHeader(reader: ByteReader): Promise<Header | undefined> {
  const header: Header = { tick: 1e-3, tracks: [] };
  for (;;) {
    const element = parseElementHeader(await reader.peek(MAX_HEADER_BYTES));
    if (!element || element.id === ID.cluster) {
      if (!element && !header.audio) throw damagedHeader();
      return header.audio && header;
    }
    const { id, size } = element;
    reader.skip(element.headerBytes);
    if (id === ID.segment) {
      header.end = size && reader.position + size;
      continue;
    }
    if (size === undefined) return undefined;
    if (id !== ID.info && id !== ID.tracks) {
      reader.skip(size);
      continue;
    }
    const body = await reader.read(Math.min(size, MAX_ELEMENT_BYTES));
    if (body.length < size) throw damagedHeader();
    for (const [childId, child] of childrenOf(body.slice())) {
      if (childId === ID.timestampScale) header.tick = parseUnsigned(child) / 1e9;
      if (childId === ID.duration && child.length === 4) header.duration = viewOf(child).getFloat32(0);
      if (childId === ID.duration && child.length === 8) header.duration = viewOf(child).getFloat64(0);
      if (childId !== ID.trackEntry) continue;
      const track = new Map(childrenOf(child));
      if (track.get(ID.trackType)?.at(-1) === AUDIO_TRACK) header.tracks.push(track);
      header.audio = header.tracks[0];
    }
    if (id === ID.tracks && !header.audio) throw new AudioFault('there is no audio track');
  }
}

function damagedHeader(): AudioFault {
  return new AudioFault('the WebM or Matroska header is damaged or cut short');
}

async function* playClusters(
  reader: ByteReader,
  header: Header,
  trackNumber: number,
  player: PacketPlayer,
  sampleRate: number,
): AsyncGenerator<Block, boolean> {
  const live = reader.source.size === undefined;
  const start = player.position;
  const jitter = JITTER_SECONDS * sampleRate;
  let clusterTime = 0;
  let previous = -Infinity;
  const packets: Uint8Array[] = [];
  let padding = 0;
  let cutOff = false;
  for (;;) {
    // Waiting costs more than a packet's parsing, so the buffer is tried first.
    const element = parseElementHeader(reader.buffered) ?? parseElementHeader(await reader.peek(MAX_HEADER_BYTES));
    if (!element && reader.buffered.length === 0) break;
    if (element && ENTERED.includes(element.id)) {
      reader.skip(element.headerBytes);
      continue;
    }
    const isBlock = element?.id === ID.simpleBlock || element?.id === ID.block;
    if (element?.size === undefined || (element.size > MAX_ELEMENT_BYTES && !isBlock)) {
      cutOff = !(await findCluster(reader)) && header.end === undefined;
      continue;
    }
    const elementBytes = element.headerBytes + element.size;
    const wanted = Math.min(elementBytes, MAX_ELEMENT_BYTES);
    const bytes = reader.buffered.length >= wanted ? reader.buffered : await reader.peek(wanted);
    if (bytes.length < wanted) {
      cutOff = !(await findCluster(reader));
      continue;
    }
    const body = bytes.subarray(element.headerBytes, wanted);
    const track = isBlock ? parseVint(body, 0) : undefined;
    if (element.id === ID.timestamp) clusterTime = parseUnsigned(body);
    if (element.id === ID.discardPadding && body[0] < 128)
      padding = Math.round((parseUnsigned(body) / 1e9) * sampleRate);
    if (track?.value === trackNumber && body.length > track.length + 3) {
      const ticks = clusterTime + (((body[track.length] << 24) >> 16) | body[track.length + 1]);
      const position = start + Math.round(ticks * header.tick * sampleRate);
      // Only once the packets before it are decoded is it known whether a block is late.
      if (live || packets.length >= BATCH_PACKETS || position - previous > jitter) {
        yield* player.play(packets.splice(0));
        if (position - player.position > jitter) player.jumpTo(position);
      }
      previous = position;
      packets.push(...unlace(body.slice(track.length + 3), (body[track.length + 2] >> 1) & 3));
      padding = 0;
    }
    reader.skip(elementBytes);
  }
  yield* player.play(packets, { padding });
  return cutOff || reader.position < (header.end ?? 0);
}

/** Moves over damage to the next cluster, and says whether there is one. */
async function findCluster(reader: ByteReader): Promise<boolean> {
  for (;;) {
    reader.skip(1);
    await reader.skipTo(ID.cluster >>> 24);
    const bytes = await reader.peek(MAX_HEADER_BYTES);
    if (bytes.length === 0) return false;
    if (parseElementHeader(bytes)?.id === ID.cluster) return true;
  }
}
