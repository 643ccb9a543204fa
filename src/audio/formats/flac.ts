// Not mediabunny, which stops at the first damage: see Libraries in docs/audio.md.
import { type ByteReader, viewOf } from '../byte-reader.ts';
import { FlacDecoder } from '../codecs/flac.ts';
import { type FlacInfo, parseStreamInfo } from '../codecs/flac-headers.ts';
import { AudioFault, isPlausibleGap, type Track } from '../track.ts';
import { type FlacRun, readRun } from './flac-frames.ts';

/** A seek stops once it is this near. */
const NEAR_BYTES = 1 << 16;

export async function openFlac(reader: ByteReader): Promise<Track> {
  const info = await readMetadata(reader);
  const { sampleRate, channelCount, bitDepth, frameCount } = info;
  const { size } = reader.source;

  return {
    sampleRate,
    channelCount,
    bitDepth,
    frameCount,
    seekable: size !== undefined,
    async *decode(from) {
      const decoder = new FlacDecoder(info);
      const firstByte = reader.position;
      let run = await readRun(reader, info);
      // A file that was cut from another keeps its frame numbers, unless it is the first frames that are lost.
      let origin = run?.firstByte === firstByte ? run.position : 0;
      let end = 0;
      if (run && size !== undefined && from > 0) {
        const runAt = (byte: number) => readIntactRun(reader, byte, info, decoder);
        run = await runAt(await findByteBefore(origin + from, runAt, firstByte, size));
        end = (run?.position ?? origin) - origin;
      }
      let intact = run !== undefined || reader.position === firstByte;
      for (; run; run = await readRun(reader, info)) {
        const channels = await decoder.decode(run.frames);
        intact = channels[0].length === run.length;
        if (channels[0].length === 0) continue;
        const gap = run.position - origin - end;
        if (!isPlausibleGap(gap, sampleRate)) origin += gap;
        const position = run.position - origin;
        yield { position, channels };
        end = position + channels[0].length;
      }
      return frameCount === undefined ? !intact : end < frameCount;
    },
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

/** The first run from `byte` on whose first frame decodes, since audio can look like a header by chance. */
async function readIntactRun(reader: ByteReader, byte: number, info: FlacInfo, decoder: FlacDecoder) {
  reader.seek(byte);
  for (;;) {
    const run = await readRun(reader, info);
    if (!run || (await decoder.decode(run.frames.slice(0, 1)))[0].length > 0) return run;
  }
}

/** Bisects for a byte from which the next frame begins at, or shortly before, sample `position`. */
async function findByteBefore(
  position: number,
  runAt: (byte: number) => Promise<FlacRun | undefined>,
  low: number,
  high: number,
) {
  while (high - low > NEAR_BYTES) {
    const middle = Math.floor((low + high) / 2);
    const run = await runAt(middle);
    if (run && run.position <= position) low = middle;
    else high = middle;
  }
  return low;
}
