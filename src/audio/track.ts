import type { AudioTrack } from './types.ts';

/** Decoded frames (a frame is one sample of every channel), and where the first of them lies in the recording. */
export interface Block {
  /** Negative inside an encoder's delay. */
  position: number;
  channels: Float32Array[];
}

/** A stretch of an MP3, with no tags or gaps, as a file that another decoder can read. */
export interface Mp3Frames {
  /** Where its first sample lies in the recording. */
  position: number;
  bytes: AsyncIterable<Uint8Array>;
}

/** What each format makes of a file. `openAudio` trims it to the range asked for and releases it. */
export interface Track {
  readonly sampleRate: number;
  readonly channelCount: number;
  readonly audioTracks?: readonly AudioTrack[];
  /** Bits a sample, unless the codec is lossy. */
  readonly bitDepth?: number;
  /** The length that the container states or implies. */
  readonly frameCount: number | undefined;
  /** Whether `decode` skips most of what comes before `from`. */
  readonly seekable: boolean;
  /** Yields blocks that begin at or before frame `from`, and returns whether the recording was cut short. */
  decode(from: number): AsyncGenerator<Block, boolean>;
  /** For an MP3, a stretch that begins at or before frame `from`. `decode` can go on from where it ends. */
  mp3Frames?(from: number): Promise<Mp3Frames | undefined>;
  /** Releases what the track holds besides its bytes. */
  close?(): void;
}

/** Why a recording cannot be read. `openAudio` adds the recording's name. */
export class AudioFault extends Error {}

/** Timestamps are rounded and they jitter, so only a longer jump is a pause in the audio. */
export const JITTER_SECONDS = 0.1;
const MAX_GAP_SECONDS = 600;

/** Whether a jump in a container's clock is lost audio, to be kept as silence, and not a new clock or a damaged one. */
export function isPlausibleGap(frames: number, sampleRate: number): boolean {
  return frames > 0 && frames <= MAX_GAP_SECONDS * sampleRate;
}

export function formatChangeFault(seconds: number): AudioFault {
  return new AudioFault(`the sample rate or the channels change at ${seconds.toFixed(1)} s; convert it to WAV first`);
}
