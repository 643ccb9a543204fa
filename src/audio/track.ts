import type { Span } from '../timeline/types.ts';
import type { AudioTrack } from './types.ts';

/** Decoded audio. Its rate and its number of channels are its own, since both may change midway. */
export interface Block {
  /** Seconds from the track's start to the first sample. Negative inside an encoder's delay. */
  time: number;
  sampleRate: number;
  channels: Float32Array[];
}

/** What a reader notices on its way through a track. */
export class Findings {
  /** Stretches that could not be decoded. */
  readonly damage: Span[] = [];
  /** Seconds at which the audio ended. */
  end = 0;
  /** Whether the bytes ended in the middle of something. */
  cutOff = false;
  /** Whether a decoder that reads the file by itself left much of it unread. */
  hasLeftover = false;
}

/** What each format makes of a file. `TrackStream` turns its blocks into one unbroken recording. */
export interface Track {
  readonly sampleRate: number;
  readonly channelCount: number;
  readonly audioTracks?: readonly AudioTrack[];
  /** Bits per sample, unless the codec is lossy. */
  readonly bitDepth?: number;
  /** Seconds, stated or estimated. */
  readonly duration: number | undefined;
  /** Seconds that the header promises. A track that ends sooner was cut short. */
  readonly minDuration?: number;
  /** Seconds after which only the encoder's padding should follow. */
  readonly paddingFrom?: number;
  /** Whether `decode` skips most of what comes before `from`. */
  readonly seekable: boolean;
  /** Whether ffmpeg decodes the format faster, and can start in it at an exact sample. `decode` can be repeated. */
  readonly isSlow?: boolean;
  /** Whether ffmpeg does so, on another core. */
  readonly isDecodedAside?: boolean;
  /** Yields blocks from `from` seconds or earlier. Bytes that are not the track's are left to the reader. */
  decode(from: number, findings: Findings): AsyncGenerator<Block, void>;
  /** Releases what the track holds besides its bytes. */
  close?(): void;
}

/** Why a recording cannot be read. `openAudio` adds the recording's name. */
export class AudioFault extends Error {}

/** Timestamps are rounded and they jitter, so only a longer jump is a pause in the audio. */
export const JITTER_SECONDS = 0.1;
/** A container's duration may count the encoder's delay and padding too. */
export const DURATION_SLACK_SECONDS = 0.3;
const MAX_PAUSE_SECONDS = 7 * 24 * 3600;

/** Whether a jump in a container's clock is time that passed, to be kept as silence, and not a new clock. */
export const isPause = (seconds: number): boolean => seconds > 0 && seconds <= MAX_PAUSE_SECONDS;

export const endOf = ({ time, sampleRate, channels }: Block): number => time + channels[0].length / sampleRate;

/** The block, later by a whole number of samples, so that blocks which meet still do once their times are rounded. */
export const delayed = (block: Block, seconds: number): Block => ({
  ...block,
  time: block.time + Math.round(seconds * block.sampleRate) / block.sampleRate,
});

export const isCutShort = ({ minDuration = 0 }: Track, { end, cutOff }: Findings): boolean =>
  cutOff || end < minDuration;
