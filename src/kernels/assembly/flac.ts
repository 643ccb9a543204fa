// The body of a FLAC frame (RFC 9639, section 9.2). Samples are i64 until the end, which suits every bit depth.
import { bitsAt, mirrorBytes } from './mirror';

const INVALID = -1;
const INCOMPLETE = -2;
const MAX_ORDER = 32;
const COEFFICIENTS = memory.data(MAX_ORDER * 8, 16);
const FIXED_PREDICTORS = memory.data<i8>([0, 0, 0, 0, 1, 0, 0, 0, 2, -1, 0, 0, 3, -3, 1, 0, 4, -6, 4, -1]);
/** Eight tables of 256: the CRC-16 of a byte that is followed by 0 to 7 zero bytes. */
const CRC_TABLES = memory.data(8 * 256 * 2, 16);

let mirror: usize = 0;
let bitPosition: u32 = 0;
let bitLimit: u32 = 0;

/** Takes `count` bytes at `source` as the input, and keeps them backwards below `mirrorEnd`. */
export function loadFlacInput(source: usize, count: i32, mirrorEnd: usize): void {
  mirrorBytes(source, count, mirrorEnd);
  mirror = mirrorEnd;
  bitLimit = count << 3;
  if (load<u16>(CRC_TABLES, 2) === 0) fillCrcTables();
}

/**
 * Decodes the frame whose header spans the input's bytes from `start` to `body`, into planes of floats that lie
 * `planeBytes` apart. `work` holds two channels of i64, and has 32 readable bytes before it.
 * Returns where the frame ends, INVALID or INCOMPLETE.
 */
export function decodeFlacFrame(
  start: i32,
  body: i32,
  length: i32,
  assignment: i32,
  depth: i32,
  work: usize,
  target: usize,
  planeBytes: usize,
): i32 {
  bitPosition = body << 3;
  const scale = <f32>(1.0 / <f64>((<i64>1) << (depth - 1)));
  let valid = true;
  if (assignment < 8) {
    for (let channel = 0; valid && channel <= assignment; channel++) {
      valid = readSubframe(work, length, depth);
      storeFloats(work, target + <usize>channel * planeBytes, length, scale);
    }
  } else {
    const second = work + (length << 3);
    const sideFirst = <i32>(assignment === 9);
    valid = readSubframe(work, length, depth + sideFirst) && readSubframe(second, length, depth + 1 - sideFirst);
    restoreStereo(work, second, length, assignment);
    storeFloats(work, target, length, scale);
    storeFloats(second, target + planeBytes, length, scale);
  }
  const end = <i32>((bitPosition + 7) >> 3) + 2;
  if (<u32>(end << 3) > bitLimit) return INCOMPLETE;
  return valid && crc16(start, end) === 0 ? end : INVALID;
}

function readSubframe(samples: usize, length: i32, frameDepth: i32): bool {
  const type = <i32>readUnsigned(7);
  const wasted = readUnsigned(1) ? <i32>readUnary() + 1 : 0;
  const depth = frameDepth - wasted;
  if (depth < 1) return false;

  if (type === 0) {
    const value = readSigned(depth);
    for (let i = 0; i < length; i++) store<i64>(samples + (i << 3), value);
  } else if (type === 1) {
    readVerbatim(samples, length, depth);
  } else {
    const fixed = type >= 8 && type <= 12;
    const order = fixed ? type - 8 : type - 31;
    if (order > length || !(fixed || (type >= 32 && type < 64))) return false;
    readVerbatim(samples, order, depth);
    const precision = fixed ? 0 : <i32>readUnsigned(4) + 1;
    const shift = fixed ? 0 : readSigned(5);
    memory.fill(COEFFICIENTS, 0, MAX_ORDER * 8);
    for (let i = 0; i < order; i++) {
      const coefficient = fixed ? <i64>load<i8>(FIXED_PREDICTORS + order * 4 + i) : readSigned(precision);
      store<i64>(COEFFICIENTS + (i << 3), coefficient);
    }
    if (shift < 0 || !readResidual(samples, length, order)) return false;
    if (order > 0) predict(samples, length, order, shift);
  }
  if (wasted > 0)
    for (let i = 0; i < length; i++) store<i64>(samples + (i << 3), load<i64>(samples + (i << 3)) << wasted);
  return true;
}

function readResidual(samples: usize, length: i32, order: i32): bool {
  const method = <i32>readUnsigned(2);
  const partitionOrder = <i32>readUnsigned(4);
  const size = length >> partitionOrder;
  if (method > 1 || size << partitionOrder !== length || size < order) return false;
  const parameterBits = 4 + method;
  for (let from = order, to = size; to <= length; from = to, to += size) {
    const parameter = <i32>readUnsigned(parameterBits);
    if (parameter === (1 << parameterBits) - 1) readVerbatim(samples + (from << 3), to - from, <i32>readUnsigned(5));
    else readRice(samples + (from << 3), to - from, parameter);
  }
  return true;
}

function readRice(target: usize, count: i32, parameter: u64): void {
  const end = target + (count << 3);
  const stopBit = (<u64>1) << parameter;
  const input = mirror;
  const limit = bitLimit;
  let position = bitPosition;
  for (; target < end && position <= limit; target += 8) {
    const bits = bitsAt(input, position);
    const zeros = clz(bits);
    const width = zeros + 1 + parameter;
    let folded: u64;
    if (width <= 57) {
      folded = (zeros << parameter) | ((bits >> (64 - width)) ^ stopBit);
      position += <u32>width;
    } else {
      bitPosition = position;
      folded = (readUnary() << parameter) | readUnsigned(<i32>parameter);
      position = bitPosition;
    }
    store<u64>(target, (folded >> 1) ^ -(folded & 1));
  }
  bitPosition = position;
}

/** Adds the prediction to each residual. The taps past `order` are zero, and the newest sample stays in a register. */
function predict(samples: usize, length: i32, order: i32, shift: i64): void {
  const end = samples + (length << 3);
  const tapsEnd = COEFFICIENTS + (order << 3);
  const c0 = load<i64>(COEFFICIENTS);
  const c1 = load<i64>(COEFFICIENTS, 8);
  const c2 = load<i64>(COEFFICIENTS, 16);
  const c3 = load<i64>(COEFFICIENTS, 24);
  let newest = load<i64>(samples + (order << 3) - 8);
  for (let at = samples + (order << 3); at < end; at += 8) {
    let past = at - 32;
    let sum = c3 * load<i64>(past) + c2 * load<i64>(past, 8) + c1 * load<i64>(past, 16);
    for (let taps = COEFFICIENTS + 32; taps < tapsEnd; taps += 32) {
      past -= 32;
      sum +=
        load<i64>(taps, 24) * load<i64>(past) +
        load<i64>(taps, 16) * load<i64>(past, 8) +
        load<i64>(taps, 8) * load<i64>(past, 16) +
        load<i64>(taps) * load<i64>(past, 24);
    }
    newest = load<i64>(at) + ((sum + c0 * newest) >> shift);
    store<i64>(at, newest);
  }
}

/** Assignment 8 is left and side, 9 is side and right, and 10 is mid and side. */
function restoreStereo(first: usize, second: usize, length: i32, assignment: i32): void {
  for (let offset = 0; offset < length << 3; offset += 8) {
    const a = load<i64>(first + offset);
    const b = load<i64>(second + offset);
    const left = assignment === 8 ? a : assignment === 9 ? a + b : a + ((b + 1) >> 1);
    store<i64>(first + offset, left);
    if (assignment !== 9) store<i64>(second + offset, left - b);
  }
}

function storeFloats(samples: usize, target: usize, length: i32, scale: f32): void {
  for (let i = 0; i < length; i += 4) {
    const integers = i32x4.shuffle(v128.load(samples + (i << 3)), v128.load(samples + (i << 3), 16), 0, 2, 4, 6);
    v128.store(target + (i << 2), f32x4.mul(f32x4.convert_i32x4_s(integers), f32x4.splat(scale)));
  }
}

/** Past the input's end, the bits are arbitrary. */
function readUnsigned(width: i32): u64 {
  const value = width === 0 ? 0 : bitsAt(mirror, min(bitPosition, bitLimit)) >> (64 - width);
  bitPosition += width;
  return value;
}

function readSigned(width: i32): i64 {
  return ((<i64>readUnsigned(width)) << (64 - width)) >> (64 - width);
}

function readUnary(): u64 {
  let zeros: u64 = 0;
  while (readUnsigned(1) === 0 && bitPosition <= bitLimit) zeros++;
  return zeros;
}

function readVerbatim(target: usize, count: i32, width: i32): void {
  for (let i = 0; i < count; i++) store<i64>(target + (i << 3), readSigned(width));
}

function fillCrcTables(): void {
  for (let byte = 0; byte < 256; byte++) {
    let crc = byte << 8;
    for (let table = 0; table < 8; table++) {
      for (let bit = 0; bit < 8; bit++) crc = crc & 0x8000 ? (crc << 1) ^ 0x18005 : crc << 1;
      store<u16>(CRC_TABLES + (table << 9) + (byte << 1), crc);
    }
  }
}

/** The CRC of byte `index`, counted from the low end of `word`, followed by `index` zero bytes. */
// @inline
function crcOfByte(word: u64, index: u32): u32 {
  return load<u16>(CRC_TABLES + (index << 9) + ((<u32>(word >> (index << 3)) & 255) << 1));
}

function crc16(start: i32, end: i32): u32 {
  let crc: u32 = 0;
  let at = start;
  for (; at + 8 <= end; at += 8) {
    const word = bitsAt(mirror, at << 3) ^ ((<u64>crc) << 48);
    const low = crcOfByte(word, 0) ^ crcOfByte(word, 1) ^ crcOfByte(word, 2) ^ crcOfByte(word, 3);
    crc = low ^ crcOfByte(word, 4) ^ crcOfByte(word, 5) ^ crcOfByte(word, 6) ^ crcOfByte(word, 7);
  }
  for (; at < end; at++) crc = ((crc << 8) & 0xffff) ^ crcOfByte((crc >> 8) ^ load<u8>(mirror - 1 - at), 0);
  return crc;
}
