// The loops of an MPEG layer III decoder (ISO/IEC 11172-3, section 2.4.3.4). Its transforms are matrix products.
import { bitsAt } from './mirror';

const FIRST_BITS = 8;
const SLOTS = 18;
const SLOT_BYTES = SLOTS * 4;
/** A damaged frame can decode to anything, and must not drown the rest of the recording. */
const LOUDEST: f32 = 4;

/** The entry for the code at the top of `bits`: its length << 8 | its values. */
// @inline
function lookUp(table: usize, bits: u64): i32 {
  const entry = load<i32>(table + ((<usize>(bits >> (64 - FIRST_BITS))) << 2));
  if (entry >= 0) return entry;
  const index = <i32>((bits << FIRST_BITS) >> (64 - (~entry & 15)));
  return load<i32>(table + (((~entry >> 4) + index) << 2));
}

/** Stores `magnitude` with the sign that is at the top of `bits`. */
// @inline
function storeSigned(target: usize, magnitude: u32, bits: u64): void {
  store<u32>(target, magnitude | ((<u32>(bits >> 63)) << 31));
}

/** Decodes `count` lines, two a code, as ±value^(4/3), which `powers` lists. Returns the bit position after them. */
export function decodeMp3Pairs(
  mirrorEnd: usize,
  position: u32,
  end: u32,
  table: usize,
  linbits: u32,
  powers: usize,
  target: usize,
  count: i32,
): u32 {
  for (const last = target + (count << 2); target < last && position < end; target += 8) {
    const bits = bitsAt(mirrorEnd, position);
    const entry = lookUp(table, bits);
    let used: u32 = entry >> 8;
    let x: u32 = (entry >> 4) & 15;
    let y: u32 = entry & 15;
    if (x === 15 && linbits > 0) {
      x += <u32>((bits << used) >> (64 - linbits));
      used += linbits;
    }
    storeSigned(target, load<u32>(powers + (x << 2)), bits << used);
    used += <u32>(x !== 0);
    if (y === 15 && linbits > 0) {
      y += <u32>((bits << used) >> (64 - linbits));
      used += linbits;
    }
    storeSigned(target + 4, load<u32>(powers + (y << 2)), bits << used);
    position += used + <u32>(y !== 0);
  }
  return position;
}

/** Decodes lines of 0 or ±1, four a code, until the bits run out or there are `count`. Returns how many there are. */
export function decodeMp3Quadruples(
  mirrorEnd: usize,
  position: u32,
  end: u32,
  table: usize,
  target: usize,
  count: i32,
): i32 {
  let done = 0;
  for (; done < count && position < end; done += 4) {
    const bits = bitsAt(mirrorEnd, position);
    const entry = lookUp(table, bits);
    let used: u32 = entry >> 8;
    position += used + popcnt(entry & 15);
    if (position > end) break;
    for (let i = 0; i < 4; i++) {
      const value: u32 = (entry >> (3 - i)) & 1;
      storeSigned(target + ((done + i) << 2), value * reinterpret<u32>(<f32>1), bits << used);
      used += value;
    }
  }
  return min(done, count);
}

/** Multiplies the bands that hold the first `count` lines by their gains. `ends` lists the line after each band. */
export function scaleMp3Bands(source: usize, target: usize, count: i32, ends: usize, gains: usize): void {
  for (let band = 0, start = 0; start < count; band += 4) {
    const end = load<i32>(ends + band);
    const gain = v128.load32_splat(gains + band);
    // What spills past a band's end is overwritten by the next band.
    for (let i = start << 2; i < end << 2; i += 16) v128.store(target + i, f32x4.mul(v128.load(source + i), gain));
    start = end;
  }
}

/** From mid and side to left and right, over `count` lines rounded up to a multiple of 4. */
export function undoMp3MidSide(first: usize, second: usize, count: i32): void {
  const scale = f32x4.splat(<f32>Math.SQRT1_2);
  for (let i = 0; i < count << 2; i += 16) {
    const mid = v128.load(first + i);
    const side = v128.load(second + i);
    v128.store(first + i, f32x4.mul(f32x4.add(mid, side), scale));
    v128.store(second + i, f32x4.mul(f32x4.sub(mid, side), scale));
  }
}

/** The butterflies between neighbours among the first `subbands`. `factors` holds eight cs and then eight ca. */
export function reduceMp3Aliases(lines: usize, subbands: i32, factors: usize): void {
  for (let subband = 1; subband < subbands; subband++) {
    const border = lines + subband * SLOT_BYTES;
    for (let offset = 0; offset < 32; offset += 16) {
      const cs = v128.load(factors + offset);
      const ca = v128.load(factors + offset, 32);
      const below = reversed(v128.load(border - 16 - offset));
      const above = v128.load(border + offset);
      v128.store(border - 16 - offset, reversed(f32x4.sub(f32x4.mul(below, cs), f32x4.mul(above, ca))));
      v128.store(border + offset, f32x4.add(f32x4.mul(above, cs), f32x4.mul(below, ca)));
    }
  }
}

// @inline
function reversed(lanes: v128): v128 {
  return f32x4.shuffle(lanes, lanes, 3, 2, 1, 0);
}

/**
 * `blocks` holds 36 samples a subband. Their first halves go to `target`, with the odd samples of odd subbands
 * negated, and the second halves take their place, to be overlapped with the next granule.
 */
export function advanceMp3Blocks(blocks: usize, target: usize, subbands: i32): void {
  for (let subband = 0; subband < subbands; subband++) {
    const block = blocks + 2 * subband * SLOT_BYTES;
    const signs = i64x2.splat((<i64>subband) << 63);
    for (let i = 0; i < SLOT_BYTES; i += 8) {
      v128.store64_lane(target + subband * SLOT_BYTES + i, v128.xor(v128.load64_zero(block + i), signs), 0);
      store<u64>(block + i, load<u64>(block + i, SLOT_BYTES));
      store<u64>(block + i, 0, SLOT_BYTES);
    }
  }
}

/**
 * Makes `width` samples, a multiple of 16, from each of the 18 vectors at `vectors` and the 15 before it, which lie
 * `stride` floats apart. Vectors of even age lend their first `width` values, and the others their second.
 */
export function windowMp3Vectors(vectors: usize, stride: i32, window: usize, width: i32, target: usize): void {
  const rowBytes = width << 2;
  for (let slot = 0; slot < SLOTS; slot++) {
    for (let column = 0; column < rowBytes; column += 64) {
      let a = f32x4.splat(0);
      let b = a;
      let c = a;
      let d = a;
      for (let age = 0; age < 16; age++) {
        const values = vectors + (((slot - age) * stride) << 2) + (age & 1) * rowBytes + column;
        const weights = window + age * rowBytes + column;
        a = f32x4.add(a, f32x4.mul(v128.load(values), v128.load(weights)));
        b = f32x4.add(b, f32x4.mul(v128.load(values, 16), v128.load(weights, 16)));
        c = f32x4.add(c, f32x4.mul(v128.load(values, 32), v128.load(weights, 32)));
        d = f32x4.add(d, f32x4.mul(v128.load(values, 48), v128.load(weights, 48)));
      }
      const samples = target + slot * rowBytes + column;
      v128.store(samples, limited(a));
      v128.store(samples, limited(b), 16);
      v128.store(samples, limited(c), 32);
      v128.store(samples, limited(d), 48);
    }
  }
}

// @inline
function limited(samples: v128): v128 {
  return f32x4.pmin(f32x4.pmax(samples, f32x4.splat(-LOUDEST)), f32x4.splat(LOUDEST));
}
