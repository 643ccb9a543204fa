import { ByteReader } from '../byte-reader.ts';
import { PRE_ROLL_SECONDS } from '../codecs/packets.ts';
import { skipTags } from '../formats/tags.ts';
import { AudioFault, type Block, DURATION_SLACK_SECONDS, Findings, isCutShort, type Track } from '../track.ts';
import type { OpenOptions } from '../types.ts';
import { openWithFfmpeg } from './ffmpeg.ts';

/**
 * Has ffmpeg decode a track that is one unbroken stream, since only then does it count time as we do. The track's
 * own decoder takes any other, and whatever ffmpeg leaves, which is all of it where ffmpeg is missing.
 */
export async function* decodeLong(
  track: Track,
  reader: ByteReader,
  options: OpenOptions,
  from: number,
  findings: Findings,
): AsyncGenerator<Block, void> {
  // From a whole second, the resampler's phase is the same wherever reading began.
  const seek = Math.max(0, Math.floor(from) - PRE_ROLL_SECONDS);
  const file = new ByteReader(reader.source);
  await skipTags(file);
  const ffmpeg = await openWithFfmpeg(file, options, seek).catch(ignoreFault);
  const decoded = new Findings();
  try {
    const end = ffmpeg && (await measure(track, reader));
    if (ffmpeg && end) {
      yield* ffmpeg.decode(from, decoded);
      findings.end = end;
      if (decoded.end > end - DURATION_SLACK_SECONDS) return;
    }
  } catch (error) {
    ignoreFault(error);
  } finally {
    ffmpeg?.close?.();
    // Only FLAC is measured without a look at every frame. In MP3, ffmpeg calls a tag between two frames damage.
    if (track.bitDepth) findings.damage.push(...decoded.damage);
  }
  yield* track.decode(Math.max(from, decoded.end), findings);
}

/** Walks over the frames without decoding them, and returns their length if they are whole and fill the file. */
async function measure(track: Track, reader: ByteReader): Promise<number | undefined> {
  const findings = new Findings();
  for await (const _ of track.decode(Infinity, findings));
  const { end, damage } = findings;
  await skipTags(reader);
  const isJoined = (await reader.peek(1)).length > 0 || (track.bitDepth && end !== track.duration);
  return isJoined || damage.length > 0 || isCutShort(track, findings) ? undefined : end;
}

function ignoreFault(error: unknown): undefined {
  if (!(error instanceof AudioFault)) throw error;
}
