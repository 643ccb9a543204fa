import type { Workspace } from '../../kernels/workspace.ts';

export interface StepLayout {
  bands: number;
  channels: number;
  /** Bands of zeros on each side, which nobody writes to. */
  padding: number;
  /** The most steps that are held and claimed at one time. */
  capacity: number;
  /** Steps past the held ones that the reader may look at and ignore. */
  overrun: number;
}

/** A queue of steps in a workspace, each [band][channel] in 16 bits, kept contiguous so that kernels read it in place. */
export class StepQueue {
  readonly stepBytes: number;
  /** From a step's start to its first real band. */
  readonly paddingBytes: number;
  /** Steps held. */
  length = 0;
  readonly #workspace: Workspace;
  readonly #address: number;
  readonly #capacity: number;
  #bytes: Uint8Array = new Uint8Array(0);
  #start = 0;

  constructor(workspace: Workspace, { bands, channels, padding, capacity, overrun }: StepLayout) {
    this.stepBytes = (bands + 2 * padding) * channels * 2;
    this.paddingBytes = padding * channels * 2;
    this.#workspace = workspace;
    this.#capacity = capacity;
    this.#address = workspace.reserve((capacity + overrun) * this.stepBytes);
  }

  /** The address of the oldest step. */
  get front(): number {
    return this.#address + this.#start * this.stepBytes;
  }

  /** Makes room for `steps` more, and gives the address of the first one's first band. `commit` keeps them. */
  claim(steps: number): number {
    if (this.#start + this.length + steps > this.#capacity) {
      this.#view().copyWithin(0, this.#offset(0), this.#offset(this.length));
      this.#start = 0;
    }
    return this.#address + this.#offset(this.length) + this.paddingBytes;
  }

  commit(steps: number): void {
    this.length += steps;
  }

  appendZeros(steps: number): void {
    this.claim(steps);
    this.#view().fill(0, this.#offset(this.length), this.#offset(this.length + steps));
    this.commit(steps);
  }

  repeatLast(steps: number): void {
    this.claim(steps);
    for (const end = this.length + steps; this.length < end; this.length++) {
      this.#view().copyWithin(this.#offset(this.length), this.#offset(this.length - 1), this.#offset(this.length));
    }
  }

  drop(steps: number): void {
    this.#start += steps;
    this.length -= steps;
  }

  #offset(step: number): number {
    return (this.#start + step) * this.stepBytes;
  }

  #view(): Uint8Array {
    // A view is emptied when a later reservation grows the memory.
    if (this.#bytes.length === 0) this.#bytes = this.#workspace.bytes(this.#address, this.#capacity * this.stepBytes);
    return this.#bytes;
  }
}
