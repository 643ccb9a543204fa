/** Decoded frames (a frame is one sample of every channel), and where the first of them lies in the recording. */
export interface Block {
  /** Negative inside an encoder's delay. */
  position: number;
  channels: Float32Array[];
}

/** What each format makes of a file. `openAudio` trims it to the range asked for and releases it. */
export interface Track {
  readonly sampleRate: number;
  readonly channelCount: number;
  /** The length that the container states or implies. */
  readonly frameCount: number | undefined;
  /** Whether `decode` skips most of what comes before `from`. */
  readonly seekable: boolean;
  /** Yields blocks that begin at or before frame `from`, and returns whether the recording was cut short. */
  decode(from: number): AsyncGenerator<Block, boolean>;
  /** Releases what the track holds besides its bytes. */
  close?(): void;
}

/** Why a recording cannot be read. `openAudio` adds the recording's name. */
export class AudioFault extends Error {}
