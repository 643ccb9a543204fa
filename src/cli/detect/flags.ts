import { extname } from 'node:path';
import { hasRecordingExtension } from '../../audio/extensions.ts';
import type { PcmEncoding, PcmFormat } from '../../audio/types.ts';
import { UsageError } from '../../errors.ts';
import type { RegionChoice } from '../../labels/format.ts';
import { type FormatName, findFormat } from '../../labels/registry.ts';
import type { DetectionFlags } from '../detection.ts';
import type { Shard } from '../shard.ts';

export const STANDARD_INPUT = '-';
/** The formats in which a segment is a line that stands alone. */
const LIVE_FORMATS: readonly string[] = ['text', 'json', 'rttm', 'csv', 'audacity'];

/** As typed. */
export interface DetectFlags extends Omit<DetectionFlags, 'raw'> {
  list?: string;
  shard?: Shard;
  tracks?: boolean;
  diarization?: string;
  raw?: PcmEncoding;
  rate?: number;
  channelCount?: number;
  format?: FormatName;
  out?: string;
  regions?: RegionChoice;
  live?: boolean;
  resume?: boolean;
}

/** Checked, and with what they imply filled in. */
export interface DetectRequest extends Omit<DetectFlags, 'raw'> {
  raw?: PcmFormat;
  format: FormatName;
}

export function resolveFlags(inputs: readonly string[], flags: DetectFlags): DetectRequest {
  const { raw: encoding, rate, channelCount, list, shard, tracks, diarization, scores, maxOverlap } = flags;
  const out = flags.out === '-' ? undefined : flags.out;
  const format = flags.format ?? findFormat(extname(out ?? '')) ?? (scores ? 'json' : 'text');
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
  refuse(out && hasRecordingExtension(out), `${out}: --out names a recording, but detect writes text`);
  refuse(flags.resume && (!out || piped || tracks), '--resume needs --out, and files that are recordings of their own');
  refuse(tracks && (shard || flags.channels === 'mix'), '--tracks goes with neither --shard nor --channels mix');
  refuse(flags.live && needsWholeRecording, '--live goes with none of --out, --diarization, --scores and --regions');
  refuse(flags.live && !LIVE_FORMATS.includes(format), `--live needs one of the formats ${LIVE_FORMATS.join(', ')}`);

  const raw = encoding && rate ? { encoding, sampleRate: rate, channelCount: channelCount ?? 1 } : undefined;
  const live = flags.live || (piped && !needsWholeRecording && (format === 'text' || format === 'rttm'));
  return { ...flags, raw, out, format, live };
}

function refuse(condition: unknown, message: string): void {
  if (condition) throw new UsageError(message);
}
