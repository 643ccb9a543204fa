import { InputError } from '../errors.ts';
import { AudioFault, type Track } from './track.ts';
import type { AudioStream, AudioTrack, OpenOptions } from './types.ts';

const SILENCE_FRAMES = 1 << 14;

/** Lays a track's blocks end to end over the range asked for. Silence stands in for what damage has lost. */
export class TrackStream implements AudioStream {
  readonly name: string;
  readonly sampleRate: number;
  readonly channelCount: number;
  readonly bitDepth: number | undefined;
  readonly duration: number | undefined;
  readonly seekable: boolean;
  readonly audioTracks: readonly AudioTrack[] | undefined;
  truncated = false;
  readonly #track: Track;
  readonly #from: number;
  readonly #to: number;
  #release: (() => Promise<void>) | undefined;

  constructor(name: string, track: Track, { start = 0, end = Infinity }: OpenOptions, release: () => Promise<void>) {
    this.name = name;
    this.sampleRate = track.sampleRate;
    this.channelCount = track.channelCount;
    this.bitDepth = track.bitDepth;
    this.seekable = track.seekable;
    if (track.audioTracks && track.audioTracks.length > 1) this.audioTracks = track.audioTracks;
    this.#track = track;
    this.#from = Math.round(start * track.sampleRate);
    this.#to = Math.round(end * track.sampleRate);
    this.#release = release;
    if (track.frameCount !== undefined) {
      this.duration = Math.max(0, Math.min(track.frameCount, this.#to) - this.#from) / track.sampleRate;
    }
  }

  async *blocks(): AsyncGenerator<Float32Array[]> {
    if (!this.#release) throw new Error(`${this.name} has been read or closed already`);
    const decoded = this.#track.decode(this.#from);
    try {
      for (let cursor = this.#from; cursor < this.#to; ) {
        const next = await decoded.next();
        if (next.done) {
          this.truncated = next.value;
          if (this.truncated && cursor === 0) throw new AudioFault('the audio is damaged, or cut off at its start');
          break;
        }
        const { position, channels } = next.value;
        while (cursor < Math.min(position, this.#to)) {
          const length = Math.min(SILENCE_FRAMES, position - cursor, this.#to - cursor);
          yield channels.map(() => new Float32Array(length));
          cursor += length;
        }
        const end = Math.min(position + channels[0].length, this.#to);
        if (end <= cursor) continue;
        yield channels.map((samples) => samples.subarray(cursor - position, end - position));
        cursor = end;
      }
    } catch (error) {
      throw error instanceof AudioFault ? new InputError(this.name, error.message, { cause: error.cause }) : error;
    } finally {
      await decoded.return(false);
      await this.close();
    }
  }

  async close(): Promise<void> {
    const release = this.#release;
    this.#release = undefined;
    await release?.();
  }
}
