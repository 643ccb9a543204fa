import type { PcmEncoding, PcmFormat } from '../../audio/types.ts';
import type { Shard } from '../../batch/find/recordings.ts';
import { UsageError } from '../../errors.ts';
import type { RegionChoice } from '../../labels/format.ts';
import { checkFormatOptions, FORMAT_NAMES, FORMATS, type FormatName, formatOfFile } from '../../labels/registry.ts';
import type { DetectionFlags } from '../detection.ts';

export const STANDARD_INPUT = '-';
const LIVE_FORMATS = FORMAT_NAMES.filter((name) => FORMATS[name].writeSegment);

/** As typed. */
export interface DetectFlags extends Omit<DetectionFlags, 'raw'> {
  list?: string;
  shard?: Shard;
  diarization?: string;
  raw?: PcmEncoding;
  rate?: number;
  channelCount?: number;
  format?: FormatName;
  out?: string;
  regions?: RegionChoice;
  frameRate?: string;
  startTimecode?: string;
  live?: boolean;
  resume?: boolean;
  force?: boolean;
}

/** Checked, and with what they imply filled in. */
export interface DetectRequest extends Omit<DetectFlags, 'raw'> {
  raw?: PcmFormat;
  format: FormatName;
  /** Whether `--format` or the name of `--out` chose the format. */
  knowsFormat: boolean;
}

export function resolveFlags(inputs: readonly string[], flags: DetectFlags): DetectRequest {
  const { raw: encoding, rate, channelCount, list, shard, tracks, diarization, scores, maxOverlap } = flags;
  const out = flags.out === '-' ? undefined : flags.out;
  const chosen = flags.format ?? formatOfFile(out ?? '');
  const format = chosen ?? (scores ? 'json' : 'text');
  const piped = inputs.includes(STANDARD_INPUT);
  const needsWholeRecording = out || diarization || scores || (flags.regions ?? 'overlap') !== 'overlap';

  refuse(inputs.length === 0 && !list, 'name a recording, a folder, or - for standard input');
  refuse(piped && (inputs.length > 1 || list || shard || tracks), 'standard input must be the only input');
  refuse(encoding && !rate, '--raw needs --rate, such as --raw s16le --rate 16000');
  refuse(!encoding && (rate || channelCount), '--rate and --channel-count describe --raw input, such as --raw s16le');
  refuse(scores && format !== 'json', '--scores needs --format json');
  refuse(
    maxOverlap !== undefined && !['text', 'json', 'summary'].includes(format),
    '--max-overlap needs --format text, json or summary',
  );
  refuse(flags.resume && (!out || piped), '--resume needs --out, and recordings in files');
  refuse((flags.start ?? 0) >= (flags.end ?? Infinity), '--end must come after --start');
  refuse(flags.live && needsWholeRecording, '--live goes with none of --out, --diarization, --scores and --regions');
  refuse(flags.live && !LIVE_FORMATS.includes(format), `--live needs one of the formats ${LIVE_FORMATS.join(', ')}`);
  checkFormatOptions(format, flags);

  const raw = encoding && rate ? { encoding, sampleRate: rate, channelCount: channelCount ?? 1 } : undefined;
  const live = flags.live || (piped && !needsWholeRecording && !flags.speakers && ['text', 'rttm'].includes(format));
  return { ...flags, raw, out, format, knowsFormat: chosen !== undefined, live };
}

function refuse(condition: unknown, message: string): void {
  if (condition) throw new UsageError(message);
}
