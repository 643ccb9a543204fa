// The network's description, and its file. docs/training.md gives the layout.
import { InputError } from '../errors.ts';
import type { StoredFile } from '../stored-file.ts';
import { parseJson } from '../stored-file.ts';
import { findFault, kernelSize, type LayerShape, type ModelOf, type Task } from './shape.ts';

export interface Layer extends LayerShape {
  /** [out][tap][height][in], with batch norm folded in. */
  weights: Float32Array;
  bias: Float32Array;
}

/** A layer as the file holds it: a weight is its integer times its output channel's scale. */
export interface StoredLayer extends LayerShape {
  integers: Int16Array;
  scales: Float32Array;
  bias: Float32Array;
}

export type Model<T extends Task = Task> = Extract<ModelOf<Layer>, { task: T }>;
export type StoredModel<T extends Task> = Extract<ModelOf<StoredLayer>, { task: T }>;

/** "OTNN", read as a little-endian integer. */
const MAGIC = 0x4e4e544f;
/** Version 1 has no checksum, and no `task`: it always finds overlap. */
const VERSION = 2;
const CHECKSUM_BYTES = 4;
/** The magic number, the version and the header's length. */
const PREFIX_BYTES = 12;
const LARGEST_INTEGER = 32767;

export function encodeModel(model: Model): Uint8Array {
  const shapes = { ...model, layers: model.layers.map(({ weights, bias, ...shape }) => shape) };
  const fault = findFault(shapes) ?? model.layers.map(findWeightFault).find(Boolean);
  if (fault) throw new RangeError(`This model cannot be stored: ${fault}.`);

  const header = new TextEncoder().encode(JSON.stringify(shapes));
  const parts = [
    Uint32Array.of(MAGIC, VERSION, header.length),
    header,
    ...model.layers.map(quantise).flatMap(({ scales, bias, integers }) => [scales, bias, integers]),
  ];
  const bytes = new Uint8Array(parts.reduce((length, part) => length + padded(part.byteLength), CHECKSUM_BYTES));
  let offset = 0;
  for (const part of parts) {
    bytes.set(new Uint8Array(part.buffer, part.byteOffset, part.byteLength), offset);
    offset += padded(part.byteLength);
  }
  new Uint32Array(bytes.buffer)[offset / 4] = checksumOf(new Uint32Array(bytes.buffer, 0, offset / 4));
  return bytes;
}

export function decodeModel<T extends Task>(file: StoredFile, task: T): Model<T> {
  const model = readStoredModel(file, task);
  return { ...model, layers: model.layers.map(dequantise) } as unknown as Model<T>;
}

/** Checks a file and views its weights in place. */
export function readStoredModel<T extends Task>({ name, bytes }: StoredFile, task: T): StoredModel<T> {
  const { buffer, byteOffset } = bytes.byteOffset % 4 === 0 ? bytes : new Uint8Array(bytes);
  let offset = 0;
  const take = (length: number) => {
    const start = byteOffset + offset;
    offset += padded(length);
    if (offset > bytes.length) throw new InputError(name, 'the weights file is cut short');
    return start;
  };
  const damaged = (fault: string) => new InputError(name, `the weights file is damaged: ${fault}`);

  const [magic, version, headerBytes] =
    bytes.length < PREFIX_BYTES ? [] : new Uint32Array(buffer, take(PREFIX_BYTES), 3);
  if (magic !== MAGIC) throw new InputError(name, 'not an Overtalk weights file');
  if (version !== 1 && version !== VERSION) {
    throw new InputError(
      name,
      `the weights are in format version ${version}, and this Overtalk reads up to ${VERSION}`,
    );
  }
  const text = new TextDecoder().decode(new Uint8Array(buffer, take(headerBytes), headerBytes));
  const header = parseJson(text) as ModelOf<LayerShape> | undefined;
  if (!header) throw damaged('its header is not JSON');
  if (version === 1) Object.assign(header, { task: 'overlap' });
  if (header.task !== task) throw new InputError(name, `these weights do not find ${task}`);
  const fault = findFault(header);
  if (fault) throw damaged(fault);

  const layers = header.layers.map((shape, index) => {
    const count = shape.outChannels * kernelSize(shape);
    const scales = new Float32Array(buffer, take(shape.outChannels * 4), shape.outChannels);
    const bias = new Float32Array(buffer, take(shape.outChannels * 4), shape.outChannels);
    if (!(scales.every((scale) => scale >= 0 && scale < Infinity) && bias.every(Number.isFinite))) {
      throw damaged(`layer ${index + 1} has a scale or bias that is out of range`);
    }
    return { ...shape, scales, bias, integers: new Int16Array(buffer, take(count * 2), count) };
  });
  const words = new Uint32Array(buffer, byteOffset, offset / 4);
  if (version > 1 && new Uint32Array(buffer, take(CHECKSUM_BYTES), 1)[0] !== checksumOf(words)) {
    throw damaged('its checksum is wrong');
  }
  if (offset < bytes.length) throw damaged('it goes on after its last layer');
  return { ...header, layers } as StoredModel<T>;
}

/** FNV-1a, a word at a time. A change to any one word changes it. */
function checksumOf(words: Uint32Array): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < words.length; i++) hash = Math.imul(hash ^ words[i], 0x01000193);
  return hash >>> 0;
}

function findWeightFault(layer: Layer, index: number): string | undefined {
  const { weights, bias, outChannels } = layer;
  if (weights.length !== outChannels * kernelSize(layer) || bias.length !== outChannels) {
    return `layer ${index + 1} has the wrong number of weights or biases`;
  }
  if (!(weights.every(Number.isFinite) && bias.every(Number.isFinite))) {
    return `layer ${index + 1} has a weight or bias that is not finite`;
  }
}

function quantise({ weights, ...rest }: Layer): StoredLayer {
  const size = kernelSize(rest);
  const scales = Float32Array.from({ length: rest.outChannels }, (_, out) => {
    const row = weights.subarray(out * size, (out + 1) * size);
    return row.reduce((largest, weight) => Math.max(largest, Math.abs(weight)), 0) / LARGEST_INTEGER;
  });
  const integers = Int16Array.from(weights, (weight, index) => Math.round(weight / scales[Math.floor(index / size)]));
  return { ...rest, scales, integers };
}

function dequantise({ integers, scales, ...rest }: StoredLayer): Layer {
  const size = kernelSize(rest);
  return {
    ...rest,
    weights: Float32Array.from(integers, (integer, index) => integer * scales[Math.floor(index / size)]),
  };
}

function padded(bytes: number): number {
  return Math.ceil(bytes / 4) * 4;
}
