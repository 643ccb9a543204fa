// Not mediabunny, whose index of frames grows with the file: see Libraries in docs/audio.md.
import { type ByteReader, hasText, viewOf } from '../byte-reader.ts';
import { createMp3Decoder } from '../codecs/mp3.ts';
import { BATCH_PACKETS, PacketPlayer } from '../codecs/packets.ts';
import { formatChangeFault, type Track } from '../track.ts';
import { findNextFrame } from './mp3-frames.ts';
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
  const estimate = estimateFrames(reader);

  return {
    sampleRate,
    channelCount,
    frameCount: statedFrames > 0 && !joined ? statedEnd : estimate && estimate * first.length,
    seekable: reader.source.size !== undefined,
    async *decode(from) {
      const player = new PacketPlayer(createMp3Decoder(first, delay), from);
      for (let count = 0; ; ) {
        const frames = takeFrames(reader, sampleRate);
        count += frames.length;
        yield* player.play(frames, { end: count > statedFrames ? Infinity : statedEnd });
        const header = parseFrameHeader(await reader.peek(HEADER_BYTES));
        if (header?.sampleRate === sampleRate) {
          if ((await reader.peek(header.bytes)).length < header.bytes) return true;
        } else {
          const next = await findNextFrame(reader);
          if (!next) return count < statedFrames;
          if (next.sampleRate !== sampleRate) throw formatChangeFault(player.position / sampleRate);
        }
      }
    },
  };
}

/** A batch of the whole frames that have been read already, valid until the reader's next `peek`. */
function takeFrames(reader: ByteReader, sampleRate: number): Uint8Array[] {
  const frames: Uint8Array[] = [];
  while (frames.length < BATCH_PACKETS) {
    const bytes = reader.buffered;
    const header = parseFrameHeader(bytes);
    if (header?.sampleRate !== sampleRate || header.bytes > bytes.length) break;
    frames.push(bytes.subarray(0, header.bytes));
    reader.skip(header.bytes);
  }
  return frames;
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
