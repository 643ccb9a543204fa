// Not mediabunny, whose index of frames grows with the file: see Libraries in docs/audio.md.
import { joinBytes } from '../../dsp/arrays.ts';
import { ByteReader, hasText, viewOf } from '../byte-reader.ts';
import { createMp3Decoder } from '../codecs/mp3.ts';
import { PacketPlayer } from '../codecs/packets.ts';
import { formatChangeFault, type Mp3Frames, type Track } from '../track.ts';
import { readFrames } from './mp3-frames.ts';
import { type FrameHeader, HEADER_BYTES, parseFrameHeader } from './mp3-header.ts';

/** Samples by which a decoder lags. */
const DECODER_DELAY = 529;
/** LAME's own, which is assumed where no tag gives the encoder's delay. */
const USUAL_ENCODER_DELAY = 576;

/** Opens an MP3, with the reader at the frame whose header is `first`. */
export async function openMp3(reader: ByteReader, first: FrameHeader): Promise<Track> {
  const tag = parseTag((await reader.peek(first.bytes)).subarray(0, first.bytes), first);
  if (tag) reader.skip(first.bytes);
  const delay = DECODER_DELAY + (tag?.delay ?? USUAL_ENCODER_DELAY);
  const { sampleRate, channelCount } = first;
  const statedFrames = tag?.frames ?? 0;
  const padding = Math.max(0, (tag?.padding ?? 0) - DECODER_DELAY);
  const statedEnd = statedFrames * first.length - delay - padding;
  // Files that were joined byte for byte keep the first one's tag.
  const joined = (reader.source.size ?? 0) - reader.position > 1.5 * (tag?.bytes ?? Infinity);
  const firstByte = reader.position;
  const playerFrom = (from: number) => new PacketPlayer(createMp3Decoder(first, delay), from);
  const estimate = estimateFrames(reader);

  return {
    sampleRate,
    channelCount,
    frameCount: statedFrames > 0 && !joined ? statedEnd : estimate && estimate * first.length,
    seekable: reader.source.size !== undefined,
    async *decode(from) {
      const player = playerFrom(from);
      for (let count = 0; ; ) {
        const frames = await readFrames(reader, sampleRate);
        if (frames === 'rate change') throw formatChangeFault(player.position / sampleRate);
        if (typeof frames === 'string') return frames === 'cut off' || count < statedFrames;
        count += frames.length;
        yield* player.play(frames, { end: count > statedFrames ? Infinity : statedEnd });
      }
    },
    mp3Frames: (from) => bareFrames(new ByteReader(reader.source, firstByte), first, playerFrom(from)),
  };
}

/** From the first frame that `player` would decode, up to any change in the number of channels. */
async function bareFrames(
  reader: ByteReader,
  first: FrameHeader,
  player: PacketPlayer,
): Promise<Mp3Frames | undefined> {
  const next = async () => {
    const frames = await readFrames(reader, first.sampleRate);
    return typeof frames === 'string' ? undefined : frames;
  };
  const fits = (frame: Uint8Array) => parseFrameHeader(frame)?.channelCount === first.channelCount;
  async function* bytes(head: Uint8Array[]) {
    // A silent frame leads, since a reader passes over a first frame that has a tag or is unlike the second.
    yield head[0].slice().fill(0, HEADER_BYTES);
    for (let frames: Uint8Array[] | undefined = head; frames?.every(fits); frames = await next())
      yield joinBytes(frames);
  }
  for (let frames = await next(); frames; frames = await next()) {
    const head = player.skip(frames);
    if (head.length === 0) continue;
    return head.every(fits) ? { position: player.position - first.length, bytes: bytes(head) } : undefined;
  }
  return undefined;
}

/** By the size of the frames that have been read already. */
function estimateFrames({ source, position, buffered }: ByteReader): number | undefined {
  let count = 0;
  let bytes = 0;
  for (let header = parseFrameHeader(buffered); header; header = parseFrameHeader(buffered, bytes)) {
    count++;
    bytes += header.bytes;
  }
  return source.size === undefined || count === 0 ? undefined : Math.round(((source.size - position) * count) / bytes);
}

/** The Xing, Info or VBRI tag that an encoder puts in a silent first frame, with LAME's extension if it is there. */
function parseTag(frame: Uint8Array, header: FrameHeader) {
  const view = viewOf(frame);
  const field = (at: number) => (at + 4 <= frame.length ? view.getUint32(at) : 0);
  if (hasText(frame, 36, 'VBRI')) return { bytes: field(46), frames: field(50) };

  // The tag's place makes no room for a checksum.
  const start = HEADER_BYTES + header.sideInfoBytes;
  if (!hasText(frame, start, 'Xing') && !hasText(frame, start, 'Info')) return undefined;
  const flags = field(start + 4);
  let at = start + 8;
  const [frames, bytes] = [4, 4, 100, 4].map((size, bit) => {
    if (!(flags & (1 << bit))) return undefined;
    at += size;
    return field(at - size);
  });
  if (!frame[at]) return { frames, bytes };
  const gaps = field(at + 20);
  return { frames, bytes, delay: (gaps >> 12) & 0xfff, padding: gaps & 0xfff };
}
