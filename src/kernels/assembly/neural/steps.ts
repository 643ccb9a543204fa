import { reserve } from '../memory';

/** A queue of steps, each [band][channel] in 16 bits, kept contiguous so that kernels read it in place. */
export class StepQueue {
  readonly stepBytes: usize;
  /** From a step's start to its first real band. Nobody writes to the bands on either side, so they stay zero. */
  readonly paddingBytes: usize;
  /** The address of the oldest step. */
  front: usize;
  length: usize = 0;
  private readonly start: usize;
  private readonly capacity: usize;

  /** At most `capacity` steps are held and claimed at once. The reader may look at `overrun` more, and ignore them. */
  constructor(bands: usize, channels: usize, padding: usize, capacity: usize, overrun: usize) {
    const stepBytes = (bands + 2 * padding) * channels * 2;
    this.stepBytes = stepBytes;
    this.paddingBytes = padding * channels * 2;
    this.capacity = capacity;
    this.start = reserve((capacity + overrun) * stepBytes);
    this.front = this.start;
  }

  /** Makes room for `steps` more, and gives the address of the first one's first band. `commit` keeps them. */
  claim(steps: usize): usize {
    if (this.at(this.length + steps) > this.start + this.capacity * this.stepBytes) {
      memory.copy(this.start, this.front, this.length * this.stepBytes);
      this.front = this.start;
    }
    return this.at(this.length) + this.paddingBytes;
  }

  commit(steps: usize): void {
    this.length += steps;
  }

  drop(steps: usize): void {
    this.front = this.at(steps);
    this.length -= steps;
  }

  /** The address of a step, counting from the oldest. */
  at(step: usize): usize {
    return this.front + step * this.stepBytes;
  }

  appendZeros(steps: usize): void {
    this.claim(steps);
    memory.fill(this.at(this.length), 0, steps * this.stepBytes);
    this.commit(steps);
  }

  repeatLast(steps: usize): void {
    this.claim(steps);
    for (; steps > 0; steps--, this.length++)
      memory.copy(this.at(this.length), this.at(this.length - 1), this.stepBytes);
  }

  /** Whether the oldest `steps` steps are all the same. */
  isSteady(steps: usize): bool {
    for (let at = this.front, end = this.at(steps - 1); at < end; at += 16) {
      if (v128.any_true(v128.xor(v128.load(at), v128.load(at + this.stepBytes)))) return false;
    }
    return true;
  }
}
