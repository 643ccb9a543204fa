import { closeSync, openSync, writeFileSync, writeSync } from 'node:fs';
import { encodePcm, type WavFormat, wavHeader } from '../../audio/wav-writer.ts';

/** A WAV file that is written block by block. It is not atomic: write it under a temporary name. */
export class WavFile {
  readonly #descriptor: number;
  readonly #format: WavFormat;
  readonly #capacity: number;
  #frames = 0;
  #bytes = 0;

  /** At most `capacity` frames will follow. That decides between RIFF and RF64. */
  constructor(path: string, format: WavFormat, capacity: number) {
    this.#descriptor = openSync(path, 'w');
    this.#format = format;
    this.#capacity = capacity;
  }

  write(channels: readonly Float32Array[]): void {
    if (this.#bytes === 0) this.#append(wavHeader(this.#format, this.#capacity));
    this.#append(encodePcm(channels, this.#format.encoding));
    this.#frames += channels[0].length;
  }

  /** Puts the length that was reached into the header. */
  finish(): void {
    const header = wavHeader(this.#format, this.#frames, this.#capacity);
    if (this.#bytes === 0) this.#append(header);
    else if (this.#frames < this.#capacity) writeSync(this.#descriptor, header, 0, header.length, 0);
    if (this.#bytes % 2 === 1) this.#append(new Uint8Array(1));
  }

  close(): void {
    closeSync(this.#descriptor);
  }

  #append(bytes: Uint8Array): void {
    writeFileSync(this.#descriptor, bytes);
    this.#bytes += bytes.length;
  }
}
