import { decodeBase64 } from '#base64';
import type { instantiate } from './generated/exports.d.ts';
import { wasmBase64 } from './generated/wasm.ts';

export type Kernels = Awaited<ReturnType<typeof instantiate>>;

let compiled: WebAssembly.Module | undefined;

/**
 * The kernels with a memory of their own. A stage reserves its fixed buffers once and works through its input in
 * blocks; the garbage collector frees the memory with the stage.
 */
export class Workspace {
  readonly kernels: Kernels;
  readonly #memory = new WebAssembly.Memory({ initial: 1 });

  constructor() {
    compiled ??= new WebAssembly.Module(decodeBase64(wasmBase64));
    this.kernels = new WebAssembly.Instance(compiled, { env: { memory: this.#memory } }).exports as Kernels;
  }

  /** The address of `bytes` zeroed bytes. Views made earlier stop working, so reserve first and view after. */
  reserve(bytes: number): number {
    return this.kernels.reserve(bytes);
  }

  floats(address: number, length: number): Float32Array {
    return new Float32Array(this.#memory.buffer, address, length);
  }

  shorts(address: number, length: number): Int16Array {
    return new Int16Array(this.#memory.buffer, address, length);
  }

  ints(address: number, length: number): Int32Array {
    return new Int32Array(this.#memory.buffer, address, length);
  }

  bytes(address: number, length: number): Uint8Array {
    return new Uint8Array(this.#memory.buffer, address, length);
  }
}
