import { spawn } from 'node:child_process';
import { realpath } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { ByteReader, hasText, streamSource } from '../byte-reader.ts';
import { openWav } from '../formats/wav.ts';
import { AudioFault, type Track } from '../track.ts';
import type { OpenOptions } from '../types.ts';
import { FfmpegLog } from './ffmpeg-log.ts';

/** Formats that hold their own audio. Playlists and scripts, which name other files and URLs, are not among them. */
const DEMUXERS =
  `aac ac3 aiff amr amrnb amrwb ape asf au avi caf dsf dss dts dv eac3 flac flv gsm ircam loas matroska mlp
  mov mp3 mpc mpc8 mpeg mpegts mxf nistsphere nut ogg oma qcp rm shn sox tak truehd tta voc w64 wav wv`.split(/\s+/);
/** Keeps the audio on the container's clock, with silence before a late start and in gaps. */
const KEEP_TIME = 'aresample=async=1:first_pts=0';
const LOW_AAC_RATES = [8000, 11025, 12000, 16000, 22050, 24000];
/** The samples of delay that every AAC encoder adds. Unlike MP4, a bare stream cannot state them. */
const BARE_AAC_DELAY = 1024;

/** Decodes the first audio track with the ffmpeg on the PATH, which ends with the track or with this process. */
export async function openWithFfmpeg(reader: ByteReader, options: OpenOptions): Promise<Track> {
  const { path } = reader.source;
  const child = spawn('ffmpeg', await argumentsFor(reader, options), { windowsHide: true });
  const close = () => void child.kill('SIGKILL');
  const failure = new Promise<NodeJS.ErrnoException | boolean>((settle) => {
    child.once('error', settle).once('close', (status) => settle(status !== 0));
  });
  const log = new FfmpegLog(child.stderr);
  let readError: unknown;
  async function* feed() {
    try {
      if (path === undefined) yield* reader.chunks();
    } catch (error) {
      readError = error;
    }
  }
  // ffmpeg may stop reading before the end, and that is no fault.
  pipeline(feed(), child.stdin).catch(() => {});

  try {
    const decoded = new ByteReader(streamSource(child.stdout));
    const track = (await decoded.peek(12)).length >= 12 ? await openWav(decoded) : undefined;
    if (!track) throw readError ?? explain(await failure, log);
    await log.described;
    const delay = log.format === 'aac' ? BARE_AAC_DELAY : 0;
    return {
      ...track,
      audioTracks: log.audioTracks,
      bitDepth: log.bitDepth,
      frameCount: log.duration && Math.round(log.duration * track.sampleRate),
      async *decode() {
        let frames = 0;
        for await (const { position, channels } of track.decode(0)) {
          frames = position + channels[0].length;
          yield { position: position - delay, channels };
        }
        const failed = await failure;
        if (readError) throw readError;
        const truncated = log.isCutShortAt(frames / track.sampleRate);
        if (failed && !truncated) throw new AudioFault(`ffmpeg stopped partway: ${log.reason}`);
        return truncated;
      },
      close,
    };
  } catch (error) {
    close();
    throw error;
  }
}

async function argumentsFor(reader: ByteReader, { preferredRate, track = 1 }: OpenOptions): Promise<string[]> {
  const { path, size } = reader.source;
  const head = await reader.peek(8);
  // MP4 is nearly always lossy, so nothing is lost if ffmpeg, on its own core, lowers the rate before the pipe.
  const filters = preferredRate && isMp4(head) ? [KEEP_TIME, atMost(preferredRate)] : [KEEP_TIME];
  return [
    ...['-nostdin', '-nostats', '-hide_banner', '-loglevel', 'level+info', '-format_whitelist', DEMUXERS.join()],
    ...(path === undefined ? pipeInput(head) : await fileInput(path)),
    ...['-map', `0:a:${track - 1}`, '-map_metadata', '-1', '-af', filters.join(), '-c:a', 'pcm_f32le', '-f', 'wav'],
    ...['-flush_packets', size === undefined ? '1' : '0', 'pipe:1'],
  ];
}

const isMp4 = (head: Uint8Array): boolean => hasText(head, 4, 'ftyp');

/** ffmpeg takes the listed rate that is nearest, so a lower one stays as it is. */
const atMost = (rate: number): string =>
  `aformat=sample_rates=${[...LOW_AAC_RATES.filter((low) => low < rate), Math.round(rate)].join('|')}`;

/** The prefix keeps a name from being an option or a protocol. A link such as /dev/stdin would mean ffmpeg's own. */
async function fileInput(path: string): Promise<string[]> {
  return ['-protocol_whitelist', 'file', '-i', `file:${await realpath(path).catch(() => path)}`];
}

/** MP4 and CAF may keep their index at the end, so ffmpeg has to keep what it has read in a temporary file. */
function pipeInput(head: Uint8Array): string[] {
  return isMp4(head) || hasText(head, 0, 'caff')
    ? ['-protocol_whitelist', 'cache,pipe', '-read_ahead_limit', '-1', '-i', 'cache:pipe:0']
    : ['-protocol_whitelist', 'pipe', '-i', 'pipe:0'];
}

function explain(failure: NodeJS.ErrnoException | boolean, log: FfmpegLog): AudioFault {
  if (typeof failure === 'boolean') return new AudioFault(log.reason);
  if (failure.code !== 'ENOENT')
    return new AudioFault(`ffmpeg could not be started (${failure.code})`, { cause: failure });
  return new AudioFault(
    'not WAV, FLAC, MP3, Ogg or WebM; other formats need ffmpeg on the PATH ' +
      '(apt install ffmpeg, brew install ffmpeg or winget install ffmpeg)',
  );
}
