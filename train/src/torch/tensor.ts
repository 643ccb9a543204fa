import { readFileSync } from 'node:fs';
import * as torch from './library.ts';
import { float, type Handle, int, ints, list, NONE, type Slot, some, text } from './library.ts';

const TYPES = {
  float32: torch.constant('dtype_float32'),
  float16: torch.constant('dtype_float16'),
  bfloat16: torch.constant('dtype_bfloat16'),
  int16: torch.constant('dtype_int16'),
  int32: torch.constant('dtype_int32'),
};
export type ElementType = keyof typeof TYPES;
type HostArray = Float32Array | Int16Array | Int32Array;

const CPU = torch.constant('device_type_cpu');
const DEVICE = torch.hasCuda ? torch.constant('device_type_cuda') : CPU;
export const deviceName = torch.hasCuda ? 'CUDA' : 'CPU';
/** A processor without these instructions emulates bfloat16, at a fraction of its speed in float32. */
const hasBfloat16 = /\b(avx512_bf16|amx_bf16)\b/.test(readFileSync('/proc/cpuinfo', 'utf8'));
/** The quickest type to learn in. cuDNN's quick batch norm takes only float16. */
export const QUICKEST: ElementType = torch.hasCuda ? 'float16' : hasBfloat16 ? 'bfloat16' : 'float32';

let temporaries: Handle[] | undefined;

/** Frees every tensor that `work` makes. Tensors made outside any scope last as long as the process. */
export function scoped<T>(work: () => T): T {
  const outer = temporaries;
  temporaries = [];
  try {
    return work();
  } finally {
    for (const handle of temporaries) torch.deleteTensor(handle);
    temporaries = outer;
  }
}

const stridesOf = (shape: number[]) => shape.map((_, axis) => shape.slice(axis + 1).reduce((a, b) => a * b, 1));
const typeOf = (array: HostArray): ElementType =>
  array instanceof Float32Array ? 'float32' : array instanceof Int16Array ? 'int16' : 'int32';

/** The few tensor operations that training needs, with libtorch's automatic gradients. */
export class Tensor {
  readonly #handle: Handle;

  private constructor(handle: Handle) {
    this.#handle = handle;
    temporaries?.push(handle);
  }

  static empty(shape: number[], type: ElementType): Tensor {
    return new Tensor(torch.emptyStrided(shape.length, shape, stridesOf(shape), TYPES[type], DEVICE, 0));
  }

  static from(values: HostArray, shape = [values.length]): Tensor {
    const tensor = Tensor.empty(shape, typeOf(values));
    tensor.write(values);
    return tensor;
  }

  /** The parts flattened, one after the other. */
  static joined(parts: Tensor[]): Tensor {
    return new Tensor(torch.dispatch('cat', list(parts.map((part) => part.reshape([-1]).#slot)), int(0)));
  }

  static #over(values: HostArray): Tensor {
    return new Tensor(torch.fromBlob(values, 1, [values.length], [1], 0, TYPES[typeOf(values)], CPU, 0));
  }

  get #slot(): Slot {
    return BigInt(torch.shareTensor(this.#handle));
  }

  #call(operator: string, ...slots: Slot[]): Tensor {
    return new Tensor(torch.dispatch(operator, this.#slot, ...slots));
  }

  #with(operator: string, other: Tensor | number): Tensor {
    const operand = typeof other === 'number' ? new Tensor(torch.scalarTensor(other)) : other;
    return this.#call(operator, operand.#slot);
  }

  assign(source: Tensor): void {
    scoped(() => this.#call('copy_', source.#slot, int(false)));
  }

  write(values: HostArray): void {
    // A non-blocking copy has left ordinary host memory by the time it returns, and does not wait for the device.
    scoped(() => this.#call('view', ints([-1])).#call('copy_', Tensor.#over(values).#slot, int(true)));
  }

  read(length: number): Float32Array {
    const values = new Float32Array(length);
    scoped(() => Tensor.#over(values).assign(this.detached().reshape([length])));
    return values;
  }

  as(type: ElementType): Tensor {
    return this.#call('to.dtype', int(TYPES[type]), int(false), int(false), NONE);
  }

  reshape(shape: number[]): Tensor {
    return this.#call('reshape', ints(shape));
  }

  permute(axes: number[]): Tensor {
    return this.#call('permute', ints(axes));
  }

  narrow(axis: number, start: number, length: number): Tensor {
    return this.#call('narrow', int(axis), int(start), int(length));
  }

  rows(indices: Tensor): Tensor {
    return this.#call('index_select', int(0), indices.#slot);
  }

  /** Zeros before and after each axis, from the last axis back. */
  pad(counts: number[]): Tensor {
    return this.#call('pad', ints(counts), text('constant'), NONE);
  }

  plus(other: Tensor, weight = 1): Tensor {
    return new Tensor(torch.subtractScaled(this.#handle, other.#handle, -weight));
  }

  times(other: Tensor | number): Tensor {
    return this.#with('mul.Tensor', other);
  }

  over(other: Tensor | number): Tensor {
    return this.#with('div.Tensor', other);
  }

  atLeast(floor: number): Tensor {
    return this.#with('maximum', floor);
  }

  sqrt(): Tensor {
    return this.#call('sqrt');
  }

  abs(): Tensor {
    return this.#call('abs');
  }

  /** Overwrites this tensor, which saves a pass through memory. */
  reluInPlace(): Tensor {
    return this.#call('relu_');
  }

  sum(): Tensor {
    return this.#call('sum', NONE);
  }

  max(): Tensor {
    return this.#call('max');
  }

  softmax(): Tensor {
    return this.#call('softmax.int', int(-1), NONE);
  }

  logSoftmax(): Tensor {
    return this.#call('log_softmax.int', int(-1), NONE);
  }

  /** With 0 in place of NaN and the infinities. */
  finite(): Tensor {
    return this.#call('nan_to_num', some(float(0)), some(float(0)), some(float(0)));
  }

  matmul(other: Tensor): Tensor {
    return this.#with('matmul', other);
  }

  /** Sums over the axes, and keeps them with a length of 1. */
  sumOver(axes: number[]): Tensor {
    return this.#call('sum.dim_IntList', some(ints(axes)), int(true), NONE);
  }

  conv2d(weights: Tensor, bias: Tensor | undefined, stride: number[], padding: number[], dilation: number[]): Tensor {
    const geometry = [stride, padding, dilation].map(ints);
    return this.#call('conv2d', weights.#slot, bias ? some(bias.#slot) : NONE, ...geometry, int(1));
  }

  /** With a momentum above 0, normalises by the batch and moves `mean` and `variance` towards it. */
  batchNorm([scale, shift, mean, variance]: Tensor[], momentum: number, epsilon: number): Tensor {
    const operands = [scale, shift, mean, variance].map((tensor) => some(tensor.#slot));
    return this.#call('batch_norm', ...operands, int(momentum > 0), float(momentum), float(epsilon), int(true));
  }

  /** The same values, outside the gradient's graph. */
  detached(): Tensor {
    return this.#call('detach');
  }

  /** The same values, as something to differentiate by. */
  variable(): Tensor {
    const variable = this.detached();
    torch.setRequiresGradient(variable.#handle, true);
    return variable;
  }

  /** The gradient of this scalar by each of the variables, flattened and joined. */
  gradient(variables: Tensor[]): Tensor {
    torch.dispatch('_backward', this.#slot, list(variables.map((variable) => variable.#slot)), NONE, NONE, int(false));
    return Tensor.joined(variables.map((variable) => new Tensor(torch.gradientOf(variable.#handle))));
  }
}

export const crossEntropy = (logits: Tensor, wanted: Tensor): Tensor =>
  logits.logSoftmax().times(wanted).sum().times(-1);
