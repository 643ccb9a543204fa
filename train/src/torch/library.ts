// libtorch's stable C interface (2.10 and later), which runs any operator by name on the CPU or a CUDA device.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import koffi from 'koffi';
import { UsageError } from '../../../src/errors.ts';

/** The address of an object that libtorch owns. */
export type Handle = number;

/** A value in the 64 bits that the dispatcher takes. The dispatcher frees whatever it points to. */
export type Slot = bigint;

const ABI_VERSION = (2n << 56n) | (10n << 48n);

const folder = process.env.LIBTORCH ?? '';
if (!existsSync(join(folder, 'libtorch.so'))) {
  throw new UsageError('set LIBTORCH to the folder that holds libtorch.so, version 2.10 or later');
}
koffi.load(join(folder, 'libtorch_global_deps.so'), { global: true });
const library = koffi.load(join(folder, 'libtorch.so'), { global: true });

export const hasCuda = existsSync(join(folder, 'libtorch_cuda.so'));

// Left alone, glibc hands every large tensor back to the system, and a step then spends its time on page faults.
const [M_TRIM_THRESHOLD, M_MMAP_MAX] = [-1, -4];
const setMallocOption = library.func('mallopt', 'int', ['int', 'int']);
setMallocOption(M_TRIM_THRESHOLD, 2 ** 31 - 1);
setMallocOption(M_MMAP_MAX, 0);

/** Declares a function that returns an error code. libtorch prints the cause itself. */
function declare(name: string, parameters: string[]): (...values: unknown[]) => void {
  const native = library.func(name, 'int32', parameters);
  return (...values) => {
    if (native(...values) !== 0) throw new Error(`libtorch failed in ${name}(${values[0]})`);
  };
}

const returned = new BigUint64Array(1);

/** Declares a function whose last parameter receives its result. */
function declareReturning(name: string, parameters: string[]): (...values: unknown[]) => number {
  const call = declare(name, [...parameters, 'void *']);
  return (...values) => {
    call(...values, returned);
    return Number(returned[0]);
  };
}

/** One of libtorch's enumerations, such as `dtype_float32`. */
export const constant = (name: string): number => library.func(`aoti_torch_${name}`, 'int32', [])();

const layout = ['int64', 'int64 *', 'int64 *'];
const placement = ['int32', 'int32', 'int32'];
export const emptyStrided = declareReturning('aoti_torch_empty_strided', [...layout, ...placement]);
export const fromBlob = declareReturning('aoti_torch_create_tensor_from_blob', [
  'void *',
  ...layout,
  'int64',
  ...placement,
]);
export const scalarTensor = declareReturning('aoti_torch_scalar_to_tensor_float32', ['float']);
export const subtractScaled = declareReturning('aoti_torch_aten_subtract_Tensor', ['uint64', 'uint64', 'double']);
export const shareTensor = declareReturning('aoti_torch_new_tensor_handle', ['uint64']);
export const deleteTensor = declare('aoti_torch_delete_tensor_object', ['uint64']);
export const setRequiresGradient = declare('torch_set_requires_grad', ['uint64', 'bool']);

const newList = declareReturning('torch_new_list_reserve_size', ['size_t']);
const pushToList = declare('torch_list_push_back', ['uint64', 'uint64']);
const newString = declareReturning('torch_new_string_handle', ['str', 'size_t']);
const callDispatcher = declare('torch_call_dispatcher', ['str', 'str', 'void *', 'uint64']);
const allocate = library.func('malloc', 'uint64', ['size_t']);
const writeSlot = library.func('memcpy', 'void', ['uint64', 'void *', 'size_t']);
const readSlot = library.func('memcpy', 'void', ['void *', 'uint64', 'size_t']);
// The stable interface can run a backward pass but not read its result, so this one call is to the C++ accessor.
const tensorImplGrad = library.func('_ZNK3c1010TensorImpl4gradEv', 'uint64', ['uint64']);

export function gradientOf(tensor: Handle): Handle {
  readSlot(returned, tensor, 8);
  return shareTensor(tensorImplGrad(returned[0]));
}

export const NONE: Slot = 0n;
export const int = (value: number | boolean): Slot => BigInt.asUintN(64, BigInt(value));
export const float = (value: number): Slot => new BigUint64Array(Float64Array.of(value).buffer)[0];
export const text = (value: string): Slot => BigInt(newString(value, value.length));
export const ints = (values: readonly number[]): Slot => list(values.map(int));

export function list(items: readonly Slot[]): Slot {
  const handle = newList(items.length);
  for (const item of items) pushToList(handle, item);
  return BigInt(handle);
}

/** An optional argument that is present. */
export function some(value: Slot): Slot {
  const address = allocate(8);
  returned[0] = value;
  writeSlot(address, returned, 8);
  return BigInt(address);
}

const stack = new BigUint64Array(16);

/** Calls an operator, such as `sum.dim_IntList`, with every argument of its schema, and gives its first result. */
export function dispatch(operator: string, ...slots: Slot[]): Handle {
  const [name, overload = ''] = operator.split('.');
  stack.set(slots);
  callDispatcher(`aten::${name}`, overload, stack, ABI_VERSION);
  return Number(stack[0]);
}
