import { type ByteReader, viewOf } from '../byte-reader.ts';
import { FlacDecoder, type FlacInfo, type FlacRun, MAX_FRAME_BYTES, parseStreamInfo } from '../codecs/flac.ts';
import { AudioFault, isPlausibleGap, type Track } from '../track.ts';

/** Bytes that the decoder is shown at a time, unless a frame is longer. */
const RUN_BYTES = 1 << 16;

export async function openFlac(reader: ByteReader): Promise<Track> {
  const info = await readMetadata(reader);
  const { sampleRate, channelCount, bitDepth, frameCount } = info;
  const decoder = new FlacDecoder(info);
  const { size } = reader.source;

  return {
    sampleRate,
    channelCount,
    bitDepth,
    frameCount,
    seekable: size !== undefined,
    async *decode(from) {
      const firstByte = reader.position;
      let run = await readRun(reader, decoder);
      // A file that was cut from another keeps its frame numbers, unless it is the first frames that are lost.
      let origin = run && run.skipped === 0 ? run.position : 0;
      let position = 0;
      if (run && size !== undefined && from > 0) {
        reader.seek(await findByteBefore(origin + from, reader, decoder, firstByte, size));
        run = await readRun(reader, decoder);
        position = (run?.position ?? origin) - origin;
      }
      let lastByte = reader.position;
      for (; run; run = await readRun(reader, decoder)) {
        const gap = run.position - origin - position;
        if (run.skipped > 0 && isPlausibleGap(gap, sampleRate)) position += gap;
        else origin += gap;
        yield { position, channels: run.channels };
        position += run.channels[0].length;
        lastByte = reader.position;
      }
      return frameCount === undefined ? lastByte < reader.position : position < frameCount;
    },
    close: () => decoder.close(),
  };
}

async function readMetadata(reader: ByteReader): Promise<FlacInfo> {
  reader.skip('fLaC'.length);
  let info: FlacInfo | undefined;
  for (;;) {
    const bytes = await reader.read(4);
    if (bytes.length < 4) throw new AudioFault('the FLAC header is damaged or cut short');
    const header = viewOf(bytes).getInt32(0);
    const length = header & 0xffffff;
    info ??= parseStreamInfo(await reader.peek(length));
    reader.skip(length);
    if (header < 0) return info;
  }
}

/** The next intact frames. */
async function readRun(reader: ByteReader, decoder: FlacDecoder): Promise<FlacRun | undefined> {
  let skipped = 0;
  for (let wanted = 1; ; ) {
    const available = await reader.peek(wanted);
    if (available.length === 0) return undefined;
    const bytes = available.subarray(0, Math.min(MAX_FRAME_BYTES, Math.max(RUN_BYTES, 2 * wanted)));
    const run = decoder.decodeRun(bytes, available.length < wanted || bytes.length === MAX_FRAME_BYTES);
    reader.skip(run.used);
    skipped += run.skipped;
    if (run.channels[0].length > 0) return { ...run, skipped };
    wanted = bytes.length - run.used + 1;
  }
}

/** Bisects for a byte from which the next frame begins at, or shortly before, sample `position`. */
async function findByteBefore(position: number, reader: ByteReader, decoder: FlacDecoder, low: number, high: number) {
  while (high - low > RUN_BYTES) {
    const middle = Math.floor((low + high) / 2);
    reader.seek(middle);
    const run = await readRun(reader, decoder);
    if (run && run.position <= position) low = middle;
    else high = middle;
  }
  return low;
}
