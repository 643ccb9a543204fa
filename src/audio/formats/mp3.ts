import { type ByteReader, hasText, viewOf } from '../byte-reader.ts';
import { createMpegDecoder } from '../codecs/mpeg.ts';
import { formatChangeFault, type Track } from '../track.ts';
import { countFrames, type FrameHeader, findNextFrame, isSameStream, parseFrameHeader } from './mpeg-frames.ts';

/** Samples by which a layer III decoder lags. */
const DECODER_DELAY = 529;
/** Where no tag gives the delay, by layer: the filter bank's alone, and the decoder's with LAME's. */
const USUAL_DELAYS: Record<number, number> = { 2: 481, 3: DECODER_DELAY + 576 };
/** Frames at a time. Skipping whole batches also keeps mpg123's ring buffers in step, and so its rounding the same. */
const BATCH_FRAMES = 32;

/** MPEG audio of layer II or III, with the reader at the frame whose header is `first`. */
export async function openMp3(reader: ByteReader, first: FrameHeader): Promise<Track> {
  const { sampleRate, channelCount, length } = first;
  const tag = parseTag((await reader.peek(first.bytes)).subarray(0, first.bytes), first);
  if (tag) reader.skip(first.bytes);
  const delay = tag?.delay ?? USUAL_DELAYS[first.layer];
  const statedFrames = tag?.frames ?? 0;
  const statedEnd = statedFrames * length - delay - (tag?.padding ?? 0);
  const estimate = estimateFrames(reader, first);
  const decoder = await createMpegDecoder();
  // Files that were joined byte for byte keep the first one's tag.
  const joined = (reader.source.size ?? 0) - reader.position > 1.5 * (tag?.bytes ?? Infinity);

  return {
    sampleRate,
    channelCount,
    frameCount: statedFrames > 0 && !joined ? statedEnd : estimate && estimate * length,
    seekable: reader.source.size !== undefined,
    async *decode(from) {
      // A frame leans on the bits and the samples of those before it, so one batch more is decoded.
      const skippedFrames = Math.max(0, Math.floor(from / length / BATCH_FRAMES) - 1) * BATCH_FRAMES;
      let position = skippedFrames * length - delay;
      let frames = 0;
      for (;;) {
        const { count, end } = countFrames(reader.buffered, first, BATCH_FRAMES - (frames % BATCH_FRAMES));
        if (count === 0) {
          const header = parseFrameHeader(await reader.peek(4), 0);
          if (header && isSameStream(first, header)) {
            if ((await reader.peek(header.bytes)).length < header.bytes) return true;
            continue;
          }
          const next = await findNextFrame(reader);
          if (!next) return frames < statedFrames;
          if (!isSameStream(first, next)) throw formatChangeFault((frames * length) / sampleRate);
          continue;
        }
        frames += count;
        if (frames > skippedFrames) {
          const before = position;
          for (const pair of decoder.decode(reader.buffered.subarray(0, end))) {
            const kept = frames > statedFrames ? Infinity : Math.max(0, statedEnd - position);
            const channels = channelCount === 1 ? [mixDown(pair)] : pair;
            yield { position, channels: channels.map((samples) => samples.subarray(0, kept)) };
            position += pair[0].length;
          }
          // mpg123 gives nothing for a frame that it cannot use, and that must not shift what follows.
          if (position > before) position = frames * length - delay;
        }
        reader.skip(end);
      }
    },
    close: () => decoder.close(),
  };
}

/** A file that begins in mono may go on in stereo. */
function mixDown([left, right]: Float32Array[]): Float32Array {
  for (let i = 0; i < left.length; i++) left[i] = (left[i] + right[i]) / 2;
  return left;
}

function estimateFrames(reader: ByteReader, first: FrameHeader): number | undefined {
  const { size } = reader.source;
  const { count, end } = countFrames(reader.buffered, first, Infinity);
  return size === undefined || count === 0 ? undefined : Math.round(((size - reader.position) * count) / end);
}

/** The Xing, Info or VBRI tag that an encoder puts in a silent first frame, with LAME's extension if it is there. */
function parseTag(frame: Uint8Array, header: FrameHeader) {
  const view = viewOf(frame);
  const field = (at: number) => (at + 4 <= frame.length ? view.getUint32(at) : 0);
  if (hasText(frame, 36, 'VBRI')) return { bytes: field(46), frames: field(50) };

  const sideInfoBytes = header.length === 1152 ? [17, 32] : [9, 17];
  const start = 4 + sideInfoBytes[header.channelCount - 1];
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
  const padding = Math.max(0, (gaps & 0xfff) - DECODER_DELAY);
  return { frames, bytes, delay: ((gaps >> 12) & 0xfff) + DECODER_DELAY, padding };
}
