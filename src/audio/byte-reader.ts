import { AudioFault } from './track.ts';

/** Where a recording's bytes come from. */
export interface ByteSource {
  /** Unknown for a stream, which can only be read forwards. */
  readonly size?: number;
  /** Set for a regular file, which another program can open too. */
  readonly path?: string;
  /** Fills as much of `target` as is at hand and returns the count, which is 0 only at the end. */
  read(position: number, target: Uint8Array): Promise<number>;
  close?(): Promise<void>;
}

export function memorySource(bytes: Uint8Array): ByteSource {
  return { size: bytes.length, read: async (position, target) => copy(bytes.subarray(position), target) };
}

const MAX_READ_AHEAD_BYTES = 1 << 23;

/** In a browser each read is a trip to another process, so reads grow for as long as they follow one another. */
export function blobSource(blob: Blob): ByteSource {
  let ahead = { start: 0, bytes: new Uint8Array() };
  return {
    size: blob.size,
    async read(position, target) {
      try {
        const { start, bytes } = ahead;
        if (position < start || position >= start + bytes.length) {
          const grown = position === start + bytes.length ? Math.min(MAX_READ_AHEAD_BYTES, 2 * bytes.length) : 0;
          const slice = blob.slice(position, position + Math.max(target.length, grown));
          ahead = { start: position, bytes: new Uint8Array(await slice.arrayBuffer()) };
        }
        return copy(ahead.bytes.subarray(position - ahead.start), target);
      } catch (cause) {
        throw new AudioFault('the file cannot be read; it may have been moved or changed', { cause });
      }
    },
  };
}

/** A stream can be read again from its beginning until this much has passed, so that a decoder can decline it. */
const REWIND_BYTES = 1 << 22;

type ByteStream = ReadableStream<Uint8Array> | (AsyncIterable<Uint8Array> & { destroy?(): void });

/** Unlike an iterator's `return`, `cancel` and `destroy` end a read that is waiting. */
function chunksOf(stream: ByteStream) {
  if ('getReader' in stream) {
    const reader = stream.getReader();
    return { next: () => reader.read(), stop: () => reader.cancel() };
  }
  const chunks = stream[Symbol.asyncIterator]();
  return { next: () => chunks.next(), stop: async () => (stream.destroy ? stream.destroy() : chunks.return?.()) };
}

/** A read waits for `leastBytes`, unless the stream ends. */
export function streamSource(stream: ByteStream, leastBytes = 1): ByteSource {
  const chunks = chunksOf(stream);
  let kept: { start: number; bytes: Uint8Array }[] = [];
  let received = 0;
  return {
    async read(position, target) {
      let filled = 0;
      while (filled < Math.min(leastBytes, target.length)) {
        const at = position + filled;
        while (at >= received) {
          const { done, value } = await chunks.next();
          if (done) return filled;
          if (!(value instanceof Uint8Array)) throw new AudioFault('the stream must yield bytes, as Uint8Array');
          if (received < REWIND_BYTES) kept.push({ start: received, bytes: new Uint8Array(value) });
          else kept = [{ start: received, bytes: value }];
          received += value.length;
        }
        const chunk = kept.findLast(({ start }) => start <= at);
        if (!chunk) throw new AudioFault('the header is too long to read from a stream; save it as a file first');
        filled += copy(chunk.bytes.subarray(at - chunk.start), target.subarray(filled));
      }
      return filled;
    },
    // Not awaited: a stream that is in the middle of a read would hold this up until its next chunk.
    close: async () => void chunks.stop().catch(() => {}),
  };
}

function copy(bytes: Uint8Array, target: Uint8Array): number {
  const count = Math.min(bytes.length, target.length);
  target.set(bytes.subarray(0, count));
  return count;
}

const READ_BYTES = 1 << 18;

/** A cursor with look-ahead, the same over a file and a pipe. On a pipe it waits for no more than is asked. */
export class ByteReader {
  readonly source: ByteSource;
  #buffer = new Uint8Array(0);
  #start = 0;
  #end = 0;
  #position: number;

  constructor(source: ByteSource, position = 0) {
    this.#position = position;
    this.source = source;
  }

  get position(): number {
    return this.#position;
  }

  /** The bytes from the cursor on that have been read already. They are valid until the next `peek`. */
  get buffered(): Uint8Array {
    return this.#buffer.subarray(this.#start, this.#end);
  }

  /** Buffers `count` bytes or more, or all that is left, and returns `buffered`. */
  async peek(count: number): Promise<Uint8Array> {
    const left = Math.max(0, (this.source.size ?? Infinity) - this.#position);
    const wanted = Math.min(count, left);
    if (this.#end - this.#start >= wanted) return this.buffered;

    const kept = this.buffered;
    const capacity = Math.min(left, wanted + READ_BYTES);
    if (this.#buffer.length < Math.min(capacity, 2 * wanted)) this.#buffer = new Uint8Array(capacity);
    this.#buffer.set(kept);
    this.#start = 0;
    this.#end = kept.length;
    while (this.#end < wanted) {
      const read = await this.source.read(this.#position + this.#end, this.#buffer.subarray(this.#end));
      if (read === 0) break;
      this.#end += read;
    }
    return this.buffered;
  }

  /** The next `count` bytes, or all that is left, valid until the next `peek`. */
  async read(count: number): Promise<Uint8Array> {
    const bytes = (await this.peek(count)).subarray(0, count);
    this.skip(bytes.length);
    return bytes;
  }

  /** Like `ByteSource.read`, and with no copy in between once the buffer is used up. */
  async readInto(target: Uint8Array): Promise<number> {
    const count =
      this.#end > this.#start ? copy(this.buffered, target) : await this.source.read(this.#position, target);
    this.skip(count);
    return count;
  }

  skip(count: number): void {
    this.#position += count;
    this.#start += count;
    if (this.#start < 0 || this.#start > this.#end) this.#start = this.#end = 0;
  }

  seek(position: number): void {
    this.skip(position - this.#position);
  }

  /** Moves to the next place that holds `text`, or to the end. */
  async skipTo(text: string): Promise<void> {
    for (;;) {
      const bytes = await this.peek(text.length);
      if (bytes.length < text.length) return this.skip(bytes.length);
      let at = 0;
      while (at <= bytes.length - text.length && !hasText(bytes, at, text)) at++;
      this.skip(at);
      if (at <= bytes.length - text.length) return;
    }
  }

  /** All that is left, in chunks that the caller may keep. */
  async *chunks(): AsyncGenerator<Uint8Array<ArrayBuffer>> {
    while ((await this.peek(1)).length > 0) yield (await this.read(this.buffered.length)).slice();
  }
}

export const MATROSKA_MAGIC = '\x1a\x45\xdf\xa3';

/** Whether `bytes` hold the ASCII `text` at `offset`. */
export function hasText(bytes: Uint8Array, offset: number, text: string): boolean {
  for (let i = 0; i < text.length; i++) if (bytes[offset + i] !== text.charCodeAt(i)) return false;
  return true;
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}
