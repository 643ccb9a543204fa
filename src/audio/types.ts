/** Decoded audio in memory, from −1 to 1. */
export interface Samples {
  sampleRate: number;
  /** Mono samples, or an array a channel. */
  samples: Float32Array | Float32Array[];
}

/** A path (in Node), an encoded recording, or samples. */
export type AudioInput = string | Blob | Uint8Array | AsyncIterable<Uint8Array> | Samples;

/** A recording that is decoded while it is read. */
export interface AudioStream {
  /** What errors call the recording. */
  readonly name: string;
  readonly sampleRate: number;
  readonly channelCount: number;
  /** Seconds, where the container says. */
  readonly duration: number | undefined;
  /** Whether the recording stopped short of its stated end. Known once `blocks` has ended. */
  readonly truncated: boolean;
  /** An array a channel, valid until the next block is asked for. Ending the loop releases the file. */
  blocks(): AsyncIterable<Float32Array[]>;
}
