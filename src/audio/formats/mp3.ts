import { type ByteReader, hasText, viewOf } from '../byte-reader.ts';
import { Mp3Decoder } from '../codecs/mp3/decoder.ts';
import { type FrameHeader, HEADER_BYTES, parseFrameHeader } from '../codecs/mp3/header.ts';
import { PacketPlayer } from '../codecs/packets.ts';
import { formatChangeFault, type Track } from '../track.ts';
import { findNextFrame } from './mp3-frames.ts';

/** Samples by which a decoder lags. */
const DECODER_DELAY = 529;
/** LAME's own, which is assumed where no tag gives the encoder's delay. */
const USUAL_ENCODER_DELAY = 576;

/** Opens an MP3, with the reader at the frame whose header is `first`. */
export async function openMp3(reader: ByteReader, first: FrameHeader, preferredRate?: number): Promise<Track> {
  const tag = parseTag((await reader.peek(first.bytes)).subarray(0, first.bytes), first);
  if (tag) reader.skip(first.bytes);
  const delay = DECODER_DELAY + (tag?.delay ?? USUAL_ENCODER_DELAY);
  const decoder = new Mp3Decoder(first, delay, preferredRate);
  const { sampleRate, channelCount, step } = decoder;
  const statedFrames = tag?.frames ?? 0;
  const padding = Math.max(0, (tag?.padding ?? 0) - DECODER_DELAY);
  const statedEnd = Math.ceil((statedFrames * first.length - delay - padding) / step);
  // Files that were joined byte for byte keep the first one's tag.
  const joined = (reader.source.size ?? 0) - reader.position > 1.5 * (tag?.bytes ?? Infinity);
  const estimate = estimateFrames(reader);

  return {
    sampleRate,
    channelCount,
    frameCount: statedFrames > 0 && !joined ? statedEnd : estimate && estimate * decoder.lengthOf(),
    seekable: reader.source.size !== undefined,
    async *decode(from) {
      const player = new PacketPlayer(decoder, from);
      for (let frames = 0; ; ) {
        const bytes = reader.buffered;
        const header = parseFrameHeader(bytes);
        const belongs = header?.sampleRate === first.sampleRate;
        if (belongs && header.bytes <= bytes.length && !player.full) {
          player.push(bytes.subarray(0, header.bytes));
          reader.skip(header.bytes);
          frames++;
          continue;
        }
        yield* player.take(frames > statedFrames ? Infinity : statedEnd);
        if (belongs) {
          if ((await reader.peek(header.bytes)).length < header.bytes) return true;
        } else if (bytes.length >= HEADER_BYTES || (await reader.peek(HEADER_BYTES)).length < HEADER_BYTES) {
          const next = await findNextFrame(reader);
          if (!next) return frames < statedFrames;
          if (next.sampleRate !== first.sampleRate) throw formatChangeFault(player.position / sampleRate);
        }
      }
    },
    close: () => decoder.close(),
  };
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
  const start = HEADER_BYTES + header.mainDataAt - header.sideInfoAt;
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
