import { InputError } from '../errors.ts';
import { conform, type Frames, withoutPadding } from './conform.ts';
import { checkLayout, checkSamples } from './limits.ts';
import { AudioFault, type Block, delayed, Findings, isCutShort, type Track } from './track.ts';
import type { AudioStream, AudioTrack, OpenOptions } from './types.ts';

const SILENCE_FRAMES = 1 << 16;
/** Audio in memory is read without a turn of the event loop, so one is given this often for a signal to fire in. */
const TURN_MILLISECONDS = 50;

/** An opened recording, which is several tracks in a row where files or streams were joined. */
export interface Parts {
  readonly first: Track;
  /** Once a part has ended: the next, or else whether bytes are left that may be audio. */
  next(): Promise<Track | boolean>;
  readonly warning?: string;
  close(): Promise<void>;
}

/** Lays the parts' blocks end to end over the range asked for, and judges whether all of the audio was heard. */
export class TrackStream implements AudioStream {
  readonly name: string;
  readonly sampleRate: number;
  readonly channelCount: number;
  readonly bitDepth: number | undefined;
  readonly duration: number | undefined;
  readonly seekable: boolean;
  readonly isDecodedAside: boolean | undefined;
  readonly audioTracks: readonly AudioTrack[] | undefined;
  truncated = false;
  warning: string | undefined;
  readonly #from: number;
  readonly #to: number;
  readonly #signal: AbortSignal | undefined;
  #parts: Parts | undefined;

  constructor(name: string, parts: Parts, { start = 0, end = Infinity, signal }: OpenOptions) {
    const { sampleRate, channelCount, bitDepth, seekable, duration, audioTracks = [] } = parts.first;
    this.name = name;
    this.sampleRate = sampleRate;
    this.channelCount = channelCount;
    this.bitDepth = bitDepth;
    this.seekable = seekable;
    this.isDecodedAside = parts.first.isDecodedAside;
    this.audioTracks = audioTracks.length > 1 ? audioTracks : undefined;
    this.warning = parts.warning;
    this.#parts = parts;
    this.#signal = signal;
    this.#from = Math.round(start * sampleRate);
    this.#to = Math.round(end * sampleRate);
    if (duration !== undefined) {
      this.duration = Math.max(0, Math.min(Math.round(duration * sampleRate), this.#to) - this.#from) / sampleRate;
    }
  }

  async *blocks(): AsyncGenerator<Float32Array[]> {
    if (!this.#parts) throw new Error(`${this.name} has been read or closed already`);
    const signal = this.#signal;
    const blocks = this.#lay(conform(this.#decode(this.#parts), this));
    try {
      for (let lastTurn = Date.now(); ; ) {
        const { done, value } = await unlessAborted(() => blocks.next(), signal);
        if (done) return;
        yield value;
        if (!signal || Date.now() - lastTurn < TURN_MILLISECONDS) continue;
        await nextTurn();
        lastTurn = Date.now();
      }
    } catch (error) {
      throw named(error, this.name);
    } finally {
      const ending = blocks.return().catch(() => {});
      // After an abort, the decoder may be waiting for bytes that never come.
      if (!signal?.aborted) await ending;
      await this.close();
    }
  }

  async close(): Promise<void> {
    const parts = this.#parts;
    this.#parts = undefined;
    await parts?.close();
  }

  /** Silence stands in for pauses and for what damage has lost. */
  async *#lay(decoded: AsyncIterable<Frames>): AsyncGenerator<Float32Array[], void> {
    let cursor = this.#from;
    if (cursor >= this.#to) return;
    for await (const { position, channels } of decoded) {
      if (channels[0].length === 0) continue;
      while (cursor < Math.min(position, this.#to)) {
        const length = Math.min(SILENCE_FRAMES, position - cursor, this.#to - cursor);
        yield channels.map(() => new Float32Array(length));
        cursor += length;
      }
      const end = Math.min(position + channels[0].length, this.#to);
      if (end > cursor) yield channels.map((samples) => samples.subarray(cursor - position, end - position));
      cursor = Math.max(cursor, end);
      if (cursor === this.#to) return;
    }
    if (this.warning && cursor === 0) throw new AudioFault('the audio is damaged, or cut off at its start');
  }

  async *#decode(parts: Parts): AsyncGenerator<Block> {
    const [from, to] = [this.#from / this.sampleRate, this.#to / this.sampleRate];
    let offset = 0;
    let part: Track | boolean = parts.first;
    for (let findings: Findings; typeof part !== 'boolean'; part = findings.hasLeftover || (await parts.next())) {
      findings = new Findings();
      try {
        for await (const block of withoutPadding(part.decode(Math.max(0, from - offset), findings), part.paddingFrom)) {
          const { time, sampleRate, channels } = delayed(block, offset);
          checkLayout({ sampleRate, channelCount: channels.length });
          checkSamples(channels, time * sampleRate, sampleRate);
          yield { time, sampleRate, channels };
        }
      } finally {
        const damage = findings.damage.find(({ start, end }) => offset + end >= from && offset + start < to);
        const place = damage?.end === Infinity ? 'in places' : `at ${(offset + (damage?.start ?? 0)).toFixed(1)} s`;
        if (damage) this.warning ??= `the audio is damaged ${place}, and part of it is lost`;
      }
      offset += findings.end;
      if (!isCutShort(part, findings) || offset >= to) continue;
      this.truncated = true;
      this.warning ??= `the recording is cut short at ${offset.toFixed(1)} s`;
    }
    if (part && offset < to)
      this.warning ??= `what follows ${offset.toFixed(1)} s cannot be read: it is damaged, or another file`;
  }
}

/** Gives a fault the recording's name. */
export function named(error: unknown, name: string): unknown {
  return error instanceof AudioFault ? new InputError(name, error.message, { cause: error.cause }) : error;
}

export function unlessAborted<T>(work: () => Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return work();
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const abort = () => reject(signal.reason);
    signal.addEventListener('abort', abort);
    work()
      .then(resolve, reject)
      .finally(() => signal.removeEventListener('abort', abort));
  });
}

/** Not a timer, which a browser delays by a second in a hidden tab. */
async function nextTurn(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  await new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(undefined);
  });
  port1.close();
}
