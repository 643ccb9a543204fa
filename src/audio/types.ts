/** Decoded audio in memory: floats from −1 to 1, or 16-bit integers. */
export interface Samples {
  sampleRate: number;
  /** Mono samples, or one array per channel. */
  samples: Float32Array | Int16Array | (Float32Array | Int16Array)[];
}

/** The part of Web Audio's `AudioBuffer` that is read. */
export interface AudioBufferLike {
  readonly sampleRate: number;
  readonly numberOfChannels: number;
  getChannelData(channel: number): Float32Array;
}

/** A path (in Node), an encoded recording, or samples. */
export type AudioInput =
  string | Blob | Response | Uint8Array | ArrayBuffer | AsyncIterable<Uint8Array> | Samples | AudioBufferLike;

/** Ways to store a sample, under ffmpeg's names. */
export const PCM_ENCODINGS = ['u8', 's16le', 's24le', 's32le', 'f32le', 'f64le', 'mulaw', 'alaw'] as const;
/** One way to store a sample. */
export type PcmEncoding = (typeof PCM_ENCODINGS)[number];

/** The layout of interleaved samples. */
export interface PcmFormat {
  sampleRate: number;
  channelCount: number;
  encoding: PcmEncoding;
}

/** How to read a recording, and which part of it. */
export interface OpenOptions {
  /** What errors call the recording. By default, its path, its URL or its `File.name`. */
  name?: string;
  /** Says that the bytes are bare samples, with no header. */
  raw?: PcmFormat;
  /** Seconds to leave out at the beginning, rounded to a sample. */
  start?: number;
  /** The time in the recording at which to stop, in seconds, rounded to a sample. */
  end?: number;
  /** Which of the file's audio tracks to read, from 1. The first by default. All of them share one clock. */
  track?: number;
  /** Ends opening and reading with the signal's reason, even while a stream is stalled. */
  signal?: AbortSignal;
  /** The rate that the caller will resample to. Compressed files may then save work by giving a rate nearer to it. */
  preferredRate?: number;
}

/** What a container says of one of its audio tracks. */
export interface AudioTrack {
  readonly name?: string;
  /** As the file gives it: mostly ISO 639-2, such as "eng". */
  readonly language?: string;
}

/** A recording that is decoded while it is read. */
export interface AudioStream {
  /** What errors call the recording. */
  readonly name: string;
  readonly sampleRate: number;
  readonly channelCount: number;
  /** Every audio track in the file, if it has several. The option `track` picks the one that is read. */
  readonly audioTracks?: readonly AudioTrack[];
  /** Bits per sample, unless the codec is lossy. */
  readonly bitDepth?: number;
  /** Seconds between `start` and `end`, where the container says. It may be an estimate. */
  readonly duration: number | undefined;
  /** Whether `start` is reached at once. Otherwise it is as exact, but all that comes before it is decoded too. */
  readonly seekable: boolean;
  /** Whether decoding is left to ffmpeg, which keeps a second core busy. */
  readonly isDecodedAside?: boolean;
  /** Whether the recording stopped short of its stated end. Known once `blocks` has ended. */
  readonly truncated: boolean;
  /** Why the recording was not heard whole, in one line, if it was not. Known once `blocks` has ended. */
  readonly warning?: string;
  /** One array per channel, valid until the next block is asked for. Ending the loop releases the file. */
  blocks(): AsyncIterable<Float32Array[]>;
  /** Releases the file without reading it. */
  close(): Promise<void>;
}
