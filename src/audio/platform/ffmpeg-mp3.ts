// ffmpeg decodes MP3 on another core, and faster than WebAssembly. It is given only frames that we have picked, so
// times, seeking and the verdict on a damaged file are the same with it and without it.
import { spawn } from 'node:child_process';
import { pipeline } from 'node:stream/promises';
import { ByteReader, type ByteSource, streamSource } from '../byte-reader.ts';
import { openRaw } from '../formats/raw.ts';
import { AudioFault, type Block, type Mp3Frames, type Track } from '../track.ts';

const ARGUMENTS = [
  // It must stop at a frame that it cannot decode, since passing over that would shift all later times.
  ...['-nostdin', '-loglevel', 'quiet', '-xerror', '-protocol_whitelist', 'pipe', '-f', 'mp3', '-i', 'pipe:0'],
  ...['-f', 'f32le', '-flush_packets', '0', 'pipe:1'],
];

/** Decodes with ffmpeg for as long as that works, which is not at all where it is missing, and then with the track. */
export async function* decodeWithFfmpeg(track: Track, from: number): AsyncGenerator<Block, boolean> {
  const frames = await track.mp3Frames?.(from);
  const reached = frames ? yield* play(frames, track) : from;
  return yield* track.decode(Math.max(from, reached));
}

/** Returns the frame that it reached. That is never past the stated length, since only the track can trim padding. */
async function* play(frames: Mp3Frames, track: Track): AsyncGenerator<Block, number> {
  const { sampleRate, channelCount, frameCount = 0 } = track;
  const child = spawn('ffmpeg', ARGUMENTS, { stdio: ['pipe', 'pipe', 'ignore'], windowsHide: true });
  // Whatever goes wrong here, the track meets it too, and reports it.
  child.on('error', () => {});
  if (child.pid === undefined) return 0;
  const feeding = pipeline(frames.bytes, child.stdin).catch(() => {});

  let reached = frames.position;
  try {
    const samples = openRaw(new ByteReader(inLargeReads(streamSource(child.stdout))), {
      sampleRate,
      channelCount,
      encoding: 'f32le',
    });
    for await (const { channels } of samples.decode(0)) {
      const length = Math.min(channels[0].length, frameCount - reached);
      if (length > 0) yield { position: reached, channels: channels.map((plane) => plane.subarray(0, length)) };
      reached += length;
      if (reached >= frameCount) break;
    }
  } catch (error) {
    if (!(error instanceof AudioFault)) throw error;
  } finally {
    child.kill('SIGKILL');
    child.stdout.destroy();
    await feeding;
  }
  return reached;
}

/** A pipe gives a tenth of a second at a time, and each block has a cost in every later stage. */
function inLargeReads(source: ByteSource): ByteSource {
  return {
    async read(position, target) {
      let filled = 0;
      while (filled < target.length) {
        const count = await source.read(position + filled, target.subarray(filled));
        if (count === 0) break;
        filled += count;
      }
      return filled;
    },
  };
}
