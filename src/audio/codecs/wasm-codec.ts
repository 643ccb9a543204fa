import { Pool } from '../pool.ts';

/** What every WebAssembly module of the wasm-audio-decoders packages exports. Its memory never grows. */
export interface WasmCodec {
  readonly HEAP: ArrayBuffer;
  malloc(bytes: number): number;
  free(address: number): void;
}

/**
 * The C functions under a package's class, in an instance that passes from one recording to the next. The classes
 * copy every packet three times, print errors to the console and can only be reset by making a new instance.
 * package.json pins these packages, because this reaches past their public interface.
 */
export class WasmLease<Codec extends WasmCodec> {
  readonly codec: Codec;
  readonly #pool: Pool<Codec>;
  readonly #addresses: number[] = [];

  private constructor(codec: Codec, pool: Pool<Codec>) {
    this.codec = codec;
    this.#pool = pool;
  }

  /** A function that lends instances of the module under what `create` makes. */
  static lender<Codec extends WasmCodec>(create: () => { ready: Promise<void> }): () => Promise<WasmLease<Codec>> {
    const pool = new Pool<Codec>();
    const instantiate = async () => {
      const decoder = create() as { ready: Promise<void>; _common: { wasm: Codec } };
      await decoder.ready;
      return decoder._common.wasm;
    };
    return async () => new WasmLease(pool.take() ?? (await instantiate()), pool);
  }

  bytes(length: number): Uint8Array {
    return new Uint8Array(this.codec.HEAP, this.#allocate(length), length);
  }

  ints(length: number): Int32Array {
    return new Int32Array(this.codec.HEAP, this.#allocate(4 * length), length);
  }

  floats(length: number): Float32Array {
    return new Float32Array(this.codec.HEAP, this.#allocate(4 * length), length);
  }

  end(): void {
    for (const address of this.#addresses) this.codec.free(address);
    this.#pool.giveBack(this.codec);
  }

  #allocate(bytes: number): number {
    const address = this.codec.malloc(bytes);
    this.#addresses.push(address);
    return address;
  }
}
