// Not mediabunny, whose index of frames grows with the file.
import type { MPEGDecoder } from 'mpg123-decoder';
import { joinBytes } from '../../dsp/arrays.ts';
import { type ByteReader, hasText, viewOf } from '../byte-reader.ts';
import { type PacketDecoder, PacketPlayer, quietly, whenReady } from '../codecs/packets.ts';
import type { Track } from '../track.ts';
import { findNextFrame, readFrames } from './mp3-frames.ts';
import { DECODER_DELAY, type FrameHeader, HEADER_BYTES, parseFrameHeader, USUAL_DELAY } from './mp3-header.ts';

/** After this many frames, the synthesis filter's ring buffer is back where it began. */
const CYCLE_FRAMES = 8;

/** Opens an MP3, with the reader at the frame whose header is `first`. It ends where the rate changes. */
export async function openMp3(reader: ByteReader, first: FrameHeader): Promise<Track> {
  const tag = parseTag((await reader.peek(first.bytes)).subarray(0, first.bytes), first);
  if (tag) reader.skip(first.bytes);
  const { sampleRate, channelCount, length } = first;
  const { source, position: firstByte } = reader;
  const delay = tag?.delay === undefined ? USUAL_DELAY : DECODER_DELAY + tag.delay;
  const padding = Math.max(0, (tag?.padding ?? 0) - DECODER_DELAY);
  const stated = tag?.frames ? (tag.frames * length - delay - padding) / sampleRate : undefined;
  // Files that were joined byte for byte keep the first one's tag.
  const isJoined = (source.size ?? 0) - firstByte > 1.5 * (tag?.bytes ?? Infinity);
  const estimate = estimateFrames(reader);

  return {
    sampleRate,
    channelCount,
    duration: stated && !isJoined ? stated : estimate && (estimate * length) / sampleRate,
    // Some encoders count the frame that holds the tag.
    minDuration: stated && stated - (length + 1) / sampleRate,
    paddingFrom: stated,
    seekable: source.size !== undefined,
    isSlow: true,
    async *decode(from, findings) {
      const player = new PacketPlayer(createDecoder(first, delay), from, findings);
      reader.seek(firstByte);
      for (;;) {
        let header = parseFrameHeader(await reader.peek(HEADER_BYTES));
        if (header?.sampleRate !== sampleRate) {
          const framesEnd = reader.position;
          const next = await findNextFrame(reader);
          header = next.header;
          if (header && next.isLoss) player.follow(player.time, true);
          if (!header && source.size !== undefined) reader.seek(framesEnd);
          if (header?.sampleRate !== sampleRate) break;
        }
        const frames = await readFrames(reader, header);
        findings.cutOff = frames.length === 0;
        if (findings.cutOff) break;
        yield* player.play(frames);
      }
      findings.end = stated && Math.abs(player.time - stated) < (2 * length) / sampleRate ? stated : player.time;
    },
  };
}

/** Takes whole frames with one number of channels. */
function createDecoder({ sampleRate, channelCount, length }: FrameHeader, delay: number): PacketDecoder {
  let mpg123: MPEGDecoder | undefined;
  return {
    sampleRate,
    channelCount,
    delay,
    cycle: CYCLE_FRAMES * length,
    lengthOf: () => length,
    async decode(frames) {
      mpg123 ??= await whenReady(new (await import('mpg123-decoder')).MPEGDecoder({ enableGapless: false }));
      const decoder = mpg123;
      const { channelData } = quietly(() => decoder.decode(joinBytes(frames)));
      // Mono comes out twice.
      return { channels: channelData.slice(0, parseFrameHeader(frames[0])?.channelCount) };
    },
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
