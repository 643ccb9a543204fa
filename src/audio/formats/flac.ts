// Not mediabunny, which stops at the first damage.
import { ByteReader, viewOf } from '../byte-reader.ts';
import { canDecodeFlac, FlacDecoder } from '../codecs/flac.ts';
import { type FlacHeader, type FlacInfo, haveOneFormat, parseStreamInfo } from '../codecs/flac-headers.ts';
import { AudioFault, isPause, type Track } from '../track.ts';
import { type FlacRun, follows, readRuns } from './flac-frames.ts';

/** A seek stops once it is this near. */
const NEAR_BYTES = 1 << 17;
/** Shares of the file at which its numbering is checked. They are uneven, so that equal parts cannot hide. */
const PROBES = [0.13, 0.29, 0.37, 0.53, 0.61, 0.79, 0.89];
/** Decoded before the first sample that is wanted, for a resampler to settle in. */
const LEAD_SECONDS = 0.1;

/** Returns nothing for what another decoder must take. */
export async function openFlac(reader: ByteReader): Promise<Track | undefined> {
  const info = await readMetadata(reader);
  if (!canDecodeFlac(info)) return undefined;
  const { sampleRate, channelCount, bitDepth, sampleCount } = info;
  const duration = sampleCount && sampleCount / sampleRate;
  const firstByte = reader.position;

  return {
    sampleRate,
    channelCount,
    bitDepth,
    duration,
    minDuration: duration,
    seekable: reader.source.size !== undefined,
    isSlow: true,
    async *decode(from, findings) {
      const decoder = new FlacDecoder(info);
      const place = from > 0 && (await seek(new ByteReader(reader.source, firstByte), info, from - LEAD_SECONDS));
      const { byte, position } = place || { byte: firstByte, position: 0 };
      reader.seek(byte);
      /** Samples are counted from the last change of rate, so that no rounding builds up. */
      let clock = { start: 0, sampleRate, position };
      const now = () => clock.start + clock.position / clock.sampleRate;
      let last: FlacHeader | undefined;
      for await (const run of readRuns(reader, info, true)) {
        const { first, frames, length } = run;
        const lost = samplesLost(run, last, info, reader.position - byte);
        if (isPause(lost / clock.sampleRate) && now() + lost / clock.sampleRate <= (duration ?? Infinity)) {
          findings.damage.push({ start: now(), end: now() + lost / clock.sampleRate });
          clock.position += lost;
        }
        if (first.sampleRate !== clock.sampleRate) clock = { start: now(), sampleRate: first.sampleRate, position: 0 };
        const time = now();
        clock.position += length;
        last = run.last;
        if (findings.cutOff) findings.damage.push({ start: findings.end, end: time });
        findings.end = now();
        if (now() < from - LEAD_SECONDS) continue;
        const { channels, isDamaged } = await decoder.decode(frames);
        // Frames that fail at the end of a run are damage if more follow, and a cut if none do.
        findings.cutOff = channels[0].length < length;
        if (findings.cutOff) findings.end = time + channels[0].length / first.sampleRate;
        if (isDamaged) findings.damage.push({ start: time, end: now() });
        yield { time, sampleRate: first.sampleRate, channels };
      }
      if (!last) findings.cutOff = reader.position + reader.buffered.length > byte;
    },
  };
}

const positionOf = (header: FlacHeader, info: FlacInfo): number =>
  header.number * (header.countsSamples ? 1 : info.length);

/** A file that was cut from another keeps its frame numbers, so the first run's count only after unread bytes. */
function samplesLost({ first, frames }: FlacRun, last: FlacHeader | undefined, info: FlacInfo, bytesRead: number) {
  if (!last) return bytesRead > frames.reduce((sum, frame) => sum + frame.length, 0) ? positionOf(first, info) : 0;
  if (follows(last, first) || !haveOneFormat(last, first)) return 0;
  return positionOf(first, info) - positionOf(last, info) - last.length;
}

async function readMetadata(reader: ByteReader): Promise<FlacInfo> {
  reader.skip('fLaC'.length);
  let info: FlacInfo | undefined;
  for (;;) {
    const bytes = await reader.read(4);
    if (bytes.length < 4) throw new AudioFault('the FLAC header is damaged or cut short');
    const header = viewOf(bytes).getInt32(0);
    const length = header & 0xffffff;
    if (bytes[0] % 128 === 0) info ??= parseStreamInfo(await reader.peek(length));
    reader.skip(length);
    if (header < 0) return info ?? parseStreamInfo(new Uint8Array());
  }
}

/** Bisects for a frame at or shortly before `time`. Returns nothing unless the numbers rise to the stated length. */
async function seek(reader: ByteReader, info: FlacInfo, time: number) {
  const { size } = reader.source;
  if (size === undefined) return undefined;
  let low = { byte: reader.position, position: 0 };
  async function frameAfter(byte: number) {
    reader.seek(Math.max(low.byte, Math.floor(byte)));
    const { value: run } = await readRuns(reader, info).next();
    if (!run) return undefined;
    const bytes = run.frames.reduce((sum, frame) => sum + frame.length, 0);
    return { byte: reader.position - bytes, position: positionOf(run.first, info) };
  }

  let reached = 0;
  for (const share of PROBES) {
    const position = (await frameAfter(share * size))?.position ?? reached;
    if (position < reached || position > (info.sampleCount ?? 0)) return undefined;
    reached = position;
  }
  reader.seek(Math.max(low.byte, size - 2 * NEAR_BYTES));
  for await (const { last } of readRuns(reader, info)) reached = positionOf(last, info) + last.length;
  if (reached !== info.sampleCount) return undefined;

  for (let high = size; high - low.byte > NEAR_BYTES; ) {
    const middle = (low.byte + high) / 2;
    const frame = await frameAfter(middle);
    if (frame && frame.position <= time * info.sampleRate) low = frame;
    else high = middle;
  }
  return low;
}
