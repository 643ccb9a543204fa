import { spawn } from 'node:child_process';
import { realpath } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { ByteReader, hasText, streamSource } from '../byte-reader.ts';
import { silence } from '../codecs/packets.ts';
import { USUAL_DELAY } from '../formats/mp3-header.ts';
import { openWav } from '../formats/wav.ts';
import { AudioFault, DURATION_SLACK_SECONDS, endOf, Findings, type Track } from '../track.ts';
import type { OpenOptions } from '../types.ts';
import { COUNT_SAMPLES, KEEP_TIME, onClock } from './ffmpeg-clock.ts';
import { FfmpegLog } from './ffmpeg-log.ts';

/** Formats that hold their own audio. Playlists and scripts, which name other files and URLs, are not among them. */
const DEMUXERS =
  `aac ac3 aiff amr amrnb amrwb ape asf au avi caf dsf dss dts dv eac3 flac flv gsm ircam loas matroska mlp
  mov mp3 mpc mpc8 mpeg mpegts mxf nistsphere nut ogg oma qcp rm shn sox tak truehd tta voc w64 wav wv`.split(/\s+/);
/** Formats whose files hold little but the audio's packets, and a header that may understate how many there are. */
const PLAIN_FORMATS = ['aiff', 'caf', 'w64', 'wav', 'voc', 'tta'];
const MAX_TAG_BYTES = 1 << 16;
/** ffmpeg writes 32 kB at a time, and each block has a cost in every later stage. A pipe holds about this much. */
const BLOCK_BYTES = 3 << 16;
const HEAD_BYTES = 1 << 12;
const LOSSLESS = /^(pcm_|alac|flac|ape|wavpack|tta|tak|shorten|truehd|mlp|wmalossless)/;
const ASF_FILE_PROPERTIES = 'a1dcab8c47a9cf118ee400c00c205365';
const LOW_RATES = [8000, 11025, 12000, 16000, 22050, 24000, 32000, 44100];
/** The samples that encoders usually put first, for the formats that need not state them. */
const UNSTATED_DELAYS: Record<string, number> = { aac: 1024, mp3: USUAL_DELAY };
/** ffmpeg calls the frames that stand for silence in AMR errors, and gives nothing for them. */
const AMR_FRAME_SECONDS = 0.02;

/** Decodes a track with the ffmpeg on the PATH, from `seek` seconds. It ends with the track or with this process. */
export async function openWithFfmpeg(reader: ByteReader, options: OpenOptions, seek = 0): Promise<Track> {
  const { path, size } = reader.source;
  const head = (await reader.peek(size === undefined ? 8 : HEAD_BYTES)).slice(0, HEAD_BYTES);
  const child = spawn('ffmpeg', await argumentsFor(reader, head, options, seek), { windowsHide: true });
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
  const mp4 = isMp4(head) && size !== undefined ? new ByteReader(reader.source, reader.position) : undefined;
  // ffmpeg may stop reading before the end, and that is no fault.
  pipeline(feed(), child.stdin).catch(() => {});

  try {
    const decoded = new ByteReader(streamSource(child.stdout, size === undefined ? 1 : BLOCK_BYTES));
    const [mp4End, header] = await Promise.all([
      mp4 && import('../formats/container.ts').then(({ findMp4End }) => findMp4End(mp4, options.track)),
      decoded.peek(12),
    ]);
    const output = header.length >= 12 ? await openWav(decoded) : undefined;
    if (!output) throw readError ?? explain(await failure, log, options);
    await log.started;
    const { sampleRate, channelCount } = output;
    const { format, start, audioTracks } = log;
    const codec = log.codecs[(options.track ?? 1) - 1] ?? '';
    const delay = codec.startsWith(format) ? (UNSTATED_DELAYS[format] ?? 0) : 0;
    const storedRate = Number(/(\d+) Hz/.exec(codec)?.[1] ?? sampleRate);
    const origin = start || Math.round((delay * sampleRate) / storedRate) / sampleRate;
    // Some containers state their length, and others the time at which they end.
    const least = log.duration && log.duration - (log.duration > start ? start : 0);
    // A picture may outlast its sound, so the duration of several streams promises nothing.
    const isPromised = least && log.streamCount === 1 && !log.isDurationGuessed;
    const isAmr = format.startsWith('amr');
    return {
      sampleRate,
      channelCount,
      audioTracks,
      bitDepth: bitDepthOf(codec),
      duration: format.startsWith('mpeg') ? log.duration : least,
      minDuration: isPromised ? least - DURATION_SLACK_SECONDS : undefined,
      paddingFrom: mp4End ? mp4End - origin : undefined,
      seekable: false,
      async *decode(_, findings) {
        try {
          for await (const block of onClock(output.decode(0, new Findings()), log.printed, origin)) {
            findings.end = endOf(block);
            yield block;
          }
          const hasFailed = await failure;
          if (readError) throw readError;
          const share = size === undefined ? 1 : size / (statedSize(head) || size);
          findings.cutOff = log.isCutOff || share < 1;
          const isMostlyUnread = log.packets.bytes < 0.75 * (size ?? 0) - MAX_TAG_BYTES && !log.hasCover;
          findings.hasLeftover = log.isJoined || share > 1.25 || (isMostlyUnread && PLAIN_FORMATS.includes(format));
          if (hasFailed && !findings.cutOff) throw new AudioFault(`ffmpeg stopped partway: ${log.reason}`);
          if (!isAmr || log.packets.count === 0) return;
          findings.end = log.packets.count * AMR_FRAME_SECONDS;
          yield { time: findings.end - 1 / sampleRate, sampleRate, channels: silence(channelCount, 1) };
        } finally {
          if (log.isDamaged && !findings.cutOff && !isAmr) findings.damage.push({ start: 0, end: Infinity });
        }
      },
      close,
    };
  } catch (error) {
    close();
    throw error;
  }
}

async function argumentsFor({ source }: ByteReader, head: Uint8Array, options: OpenOptions, seek: number) {
  const { preferredRate, track = 1 } = options;
  const isBareAac = (head[0] === 0xff && (head[1] & 0xf6) === 0xf0) || /\.aac$/i.test(source.path ?? '');
  const filters = [isBareAac ? COUNT_SAMPLES : KEEP_TIME, ...(preferredRate ? [atMost(preferredRate)] : [])];
  return [
    ...['-nostdin', '-nostats', '-hide_banner', '-loglevel', 'repeat+level+verbose', '-max_error_rate', '1'],
    ...['-threads', '1', '-copyts', '-format_whitelist', DEMUXERS.join()],
    // Without the check, a damaged frame is decoded as noise.
    ...(hasText(head, 0, 'fLaC') ? ['-err_detect', 'crccheck+explode'] : []),
    ...(seek > 0 ? ['-ss', `${seek}`] : []),
    ...(source.path === undefined ? pipeInput(head) : await fileInput(source.path)),
    ...['-map', `0:a:${track - 1}`, '-map_metadata', '-1', '-af', filters.join(), '-c:a', 'pcm_f32le', '-f', 'wav'],
    ...['-flush_packets', source.size === undefined ? '1' : '0', 'pipe:1'],
  ];
}

const isMp4 = (head: Uint8Array): boolean => hasText(head, 4, 'ftyp');

/** ffmpeg takes the listed rate that is nearest, so a lower one stays as it is. */
const atMost = (rate: number): string =>
  `aformat=sample_rates=${[...LOW_RATES.filter((low) => low < rate), Math.round(rate)].join('|')}`;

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

/** ffmpeg does not say when an ASF or FLV file is not of the size that its header states. */
function statedSize(head: Uint8Array): number {
  const bytes = Buffer.from(head);
  const find = (field: string, encoding: BufferEncoding) => bytes.subarray(0, -48).indexOf(field, 0, encoding);
  const [asf, flv] = [find(ASF_FILE_PROPERTIES, 'hex'), hasText(head, 0, 'FLV') ? find('filesize\0', 'latin1') : -1];
  return asf >= 0 ? Number(bytes.readBigInt64LE(asf + 40)) : flv >= 0 ? bytes.readDoubleBE(flv + 9) : 0;
}

function bitDepthOf(codec: string): number | undefined {
  if (!LOSSLESS.test(codec)) return undefined;
  return /\(2\d bit\)/.test(codec) ? 24 : /, (s32|flt|dbl)/.test(codec) ? 32 : 16;
}

function explain(failure: NodeJS.ErrnoException | boolean, log: FfmpegLog, { track }: OpenOptions): AudioFault {
  if (typeof failure === 'boolean') {
    const isPastLast = track && log.audioTracks.length > 0 && track > log.audioTracks.length;
    return new AudioFault(isPastLast ? `there is no audio track ${track}` : log.reason);
  }
  if (failure.code !== 'ENOENT') {
    return new AudioFault(`ffmpeg could not be started (${failure.code})`, { cause: failure });
  }
  return new AudioFault(
    'not WAV, MP3, Opus, Vorbis or FLAC of 8, 16, 24 or 32 bits; other formats need ffmpeg on the PATH ' +
      '(apt install ffmpeg, brew install ffmpeg or winget install ffmpeg)',
  );
}
