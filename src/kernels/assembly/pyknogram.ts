// One group of four channels of the Pyknogram. A 25 ms frame is five parts of 5 ms, and a hop is two, so each
// sample's energy is separated once although frames overlap.
import { gammatone, settleGammatone } from './gammatone';
import { arccos, frequencyCosine, separable, teager } from './teager';

const PARTS_A_FRAME = 5;
const PARTS_A_HOP = 2;
/** Σ A², Σ Ω A², Σ A and the number of samples that had a solution. */
const PART_BYTES = 4 * 16;
const HISTORY_BYTES = 3 * 16;

/** A group's tracker is the lowest and highest aligned Ω, the last three filtered samples, and the frame's parts. */
const HISTORY = 2 * 16;
const PARTS = HISTORY + HISTORY_BYTES;
export const TRACKER_BYTES = PARTS + PARTS_A_FRAME * PART_BYTES;

/** Separates `count` vectors that follow three of history, and leaves cos Ω and A² for each. */
function separateBand(band: usize, count: i32, cosines: usize, powers: usize): void {
  const one = f32x4.splat(1);
  for (let at = 0; at < count << 4; at += 16) {
    const before = v128.load(band + at, 16);
    const now = v128.load(band + at, 32);
    const after = v128.load(band + at, 48);
    const energy = teager(before, now, after);
    const cosine = frequencyCosine(v128.load(band + at), before, now, after, energy, one);
    const squaredSine = f32x4.sub(one, f32x4.mul(cosine, cosine));
    const valid = separable(energy, squaredSine);
    v128.store(cosines + at, v128.and(cosine, valid));
    v128.store(powers + at, v128.and(f32x4.div(energy, squaredSine), valid));
  }
}

function sumPart(cosines: usize, powers: usize, count: i32, part: usize): void {
  const one = f32x4.splat(1);
  const zero = f32x4.splat(0);
  let power = zero;
  let weighted = zero;
  let amplitude = zero;
  let solved = zero;
  for (let at = 0; at < count << 4; at += 16) {
    const squared = v128.load(powers + at);
    power = f32x4.add(power, squared);
    weighted = f32x4.add(weighted, f32x4.mul(squared, arccos(v128.load(cosines + at), one)));
    amplitude = f32x4.add(amplitude, f32x4.sqrt(squared));
    solved = i32x4.sub(solved, f32x4.gt(squared, zero));
  }
  v128.store(part, power);
  v128.store(part, weighted, 16);
  v128.store(part, amplitude, 32);
  v128.store(part, f32x4.convert_i32x4_s(solved), 48);
}

function overFrame(sums: usize): v128 {
  let total = v128.load(sums);
  for (let part = 1; part < PARTS_A_FRAME; part++) total = f32x4.add(total, v128.load(sums + part * PART_BYTES));
  return total;
}

/** The mean amplitude where eq. 15's frequency is aligned with the channel, and 0 elsewhere. */
function cell(tracker: usize): v128 {
  const parts = tracker + PARTS;
  const frequency = f32x4.div(overFrame(parts + 16), overFrame(parts));
  const aligned = v128.and(f32x4.gt(frequency, v128.load(tracker)), f32x4.lt(frequency, v128.load(tracker, 16)));
  return v128.and(f32x4.div(overFrame(parts + 32), overFrame(parts + 48)), aligned);
}

/**
 * Takes `hops` hops of samples, and writes for each the cells of the frame that ends with it, `rowBytes` apart.
 * `scratch` holds 3 · (hopLength + 1) vectors.
 */
export function pyknogram(
  filters: usize,
  tracker: usize,
  input: usize,
  hops: i32,
  hopLength: i32,
  scratch: usize,
  cells: usize,
  rowBytes: i32,
): void {
  const hopBytes = hopLength << 4;
  const cosines = scratch + HISTORY_BYTES + hopBytes;
  const powers = cosines + hopBytes;
  const partLength = hopLength / PARTS_A_HOP;
  const keptBytes = (PARTS_A_FRAME - PARTS_A_HOP) * PART_BYTES;
  for (let hop = 0; hop < hops; hop++) {
    copyVectors(scratch, tracker + HISTORY, HISTORY_BYTES);
    gammatone(filters, input + ((hop * hopLength) << 2), hopLength, scratch + HISTORY_BYTES);
    settleGammatone(filters);
    copyVectors(tracker + HISTORY, scratch + hopBytes, HISTORY_BYTES);
    separateBand(scratch, hopLength, cosines, powers);

    copyVectors(tracker + PARTS, tracker + PARTS + PARTS_A_HOP * PART_BYTES, keptBytes);
    for (let part = 0; part < PARTS_A_HOP; part++) {
      const offset = (part * partLength) << 4;
      sumPart(cosines + offset, powers + offset, partLength, tracker + PARTS + keptBytes + part * PART_BYTES);
    }
    v128.store(cells + hop * rowBytes, cell(tracker));
  }
}

/** `memory.copy` calls out of the module, which costs more than these few vectors. */
function copyVectors(to: usize, from: usize, bytes: i32): void {
  for (let at = 0; at < bytes; at += 16) v128.store(to + at, v128.load(from + at));
}
