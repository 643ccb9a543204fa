// A 512-point real FFT of four frames at once, a frame a lane, as a 256-point complex FFT of the sample pairs.
import { lanesToRows, storeTransposed } from './lanes';
import { reserve } from './memory';

const POINTS: usize = 256;
const BINS: usize = POINTS + 1;
/** A vector of real parts, then one of imaginary parts. */
const POINT_BYTES: usize = 32;
/** cos and −sin of 2πk / 512, as floats. */
const ROOT_BYTES: usize = 8;

/** Power spectra under a periodic Hann window, of frames that lie `hop` samples apart. */
export class Spectra {
  /** BINS vectors of |X[k]|², from the last `transform`. */
  readonly power: usize = reserve(BINS * 16);
  /** From one group of four frames to the next. */
  readonly groupBytes: usize;
  private readonly window: usize = reserve(2 * POINTS * 4);
  private readonly roots: usize = reserve(2 * POINTS * ROOT_BYTES);
  /** The address of each point, 0 to POINTS, after the passes. */
  private readonly places: usize = reserve(BINS * 4);
  private readonly points: usize = reserve(POINTS * POINT_BYTES);

  constructor(windowLength: i32, hop: i32) {
    this.groupBytes = 4 * hop * 4;
    // Half the window, because `untangle` doubles the amplitude.
    for (let n = 0; n < windowLength; n++) {
      store<f32>(this.window + n * 4, f32((1 - Math.cos((2 * Math.PI * n) / windowLength)) / 4));
    }
    for (let k: usize = 0; k < 2 * POINTS; k++) {
      const angle = (Math.PI * f64(k)) / f64(POINTS);
      store<f32>(this.roots + k * ROOT_BYTES, f32(Math.cos(angle)));
      store<f32>(this.roots + k * ROOT_BYTES, f32(-Math.sin(angle)), 4);
    }
    for (let k: usize = 0; k < BINS; k++) store<usize>(this.places + k * 4, this.points + pointOffset(k));
  }

  /** Takes the four frames whose first starts at `samples`. */
  transform(samples: usize): void {
    applyWindow(samples, this.groupBytes / 4, this.window, this.points);
    for (let span = POINTS / 4; span > 1; span /= 4) twiddledPass(this.points, this.roots, span);
    lastPass(this.points);
    untangle(this.places, this.roots, this.power);
  }
}

export function createSpectra(windowLength: i32, hop: i32): usize {
  return changetype<usize>(new Spectra(windowLength, hop));
}

/** Writes a row of BINS floats for each frame, and more to fill the last group of four. */
export function writeSpectra(handle: usize, samples: usize, frames: i32, rows: usize): void {
  const spectra = changetype<Spectra>(handle);
  for (; frames > 0; frames -= 4, samples += spectra.groupBytes) {
    spectra.transform(samples);
    lanesToRows(spectra.power, POINTS, rows, BINS * 4);
    for (let lane: usize = 0; lane < 4; lane++, rows += BINS * 4) {
      store<f32>(rows + POINTS * 4, load<f32>(spectra.power + POINTS * 16 + lane * 4));
    }
  }
}

function applyWindow(samples: usize, hopBytes: usize, window: usize, points: usize): void {
  for (const end = points + POINTS * POINT_BYTES; points < end; points += 64, samples += 16, window += 16) {
    const weights = v128.load(window);
    storeTransposed(
      points,
      16,
      f32x4.mul(weights, v128.load(samples)),
      f32x4.mul(weights, v128.load(samples + hopBytes)),
      f32x4.mul(weights, v128.load(samples + 2 * hopBytes)),
      f32x4.mul(weights, v128.load(samples + 3 * hopBytes)),
    );
  }
}

/** A radix-4 pass, decimating in frequency, over points that lie `span` apart. */
function twiddledPass(points: usize, roots: usize, span: usize): void {
  const gap = span * POINT_BYTES;
  const rootStep = (ROOT_BYTES * POINTS) / (2 * span);
  for (let block = points; block < points + POINTS * POINT_BYTES; block += 4 * gap) {
    for (let at = block, turn: usize = 0; at < block + gap; at += POINT_BYTES, turn += rootStep) {
      butterfly(at, gap, roots, turn, true);
    }
  }
}

function lastPass(points: usize): void {
  for (let at = points; at < points + POINTS * POINT_BYTES; at += 4 * POINT_BYTES) {
    butterfly(at, POINT_BYTES, 0, 0, false);
  }
}

// @inline
function butterfly(a: usize, gap: usize, roots: usize, turn: usize, twiddled: bool): void {
  const b = a + gap;
  const c = b + gap;
  const d = c + gap;
  const aRe = v128.load(a),
    aIm = v128.load(a, 16),
    cRe = v128.load(c),
    cIm = v128.load(c, 16);
  const evenSumRe = f32x4.add(aRe, cRe),
    evenSumIm = f32x4.add(aIm, cIm);
  const evenGapRe = f32x4.sub(aRe, cRe),
    evenGapIm = f32x4.sub(aIm, cIm);
  const bRe = v128.load(b),
    bIm = v128.load(b, 16),
    dRe = v128.load(d),
    dIm = v128.load(d, 16);
  const oddSumRe = f32x4.add(bRe, dRe),
    oddSumIm = f32x4.add(bIm, dIm);
  const oddGapRe = f32x4.sub(bRe, dRe),
    oddGapIm = f32x4.sub(bIm, dIm);
  storePoint(a, f32x4.add(evenSumRe, oddSumRe), f32x4.add(evenSumIm, oddSumIm), 0, false);
  storePoint(b, f32x4.add(evenGapRe, oddGapIm), f32x4.sub(evenGapIm, oddGapRe), roots + turn, twiddled);
  storePoint(c, f32x4.sub(evenSumRe, oddSumRe), f32x4.sub(evenSumIm, oddSumIm), roots + 2 * turn, twiddled);
  storePoint(d, f32x4.sub(evenGapRe, oddGapIm), f32x4.add(evenGapIm, oddGapRe), roots + 3 * turn, twiddled);
}

// @inline
function storePoint(at: usize, re: v128, im: v128, root: usize, twiddled: bool): void {
  if (twiddled) {
    const rootRe = v128.load32_splat(root),
      rootIm = v128.load32_splat(root, 4);
    v128.store(at, f32x4.sub(f32x4.mul(re, rootRe), f32x4.mul(im, rootIm)));
    v128.store(at, f32x4.add(f32x4.mul(re, rootIm), f32x4.mul(im, rootRe)), 16);
  } else {
    v128.store(at, re);
    v128.store(at, im, 16);
  }
}

/** The passes leave point k where its base-4 digits, reversed, say. */
function pointOffset(k: usize): usize {
  return (((k & 3) << 6) | ((k & 12) << 2) | ((k >> 2) & 12) | ((k >> 6) & 3)) * POINT_BYTES;
}

/** 2 X[k] = E + W^k O and 2 X[256 − k]* = E − W^k O, with E = Z[k] + Z[256 − k]* and O = −i (Z[k] − Z[256 − k]*). */
function untangle(places: usize, roots: usize, power: usize): void {
  for (let k: usize = 0; k <= POINTS / 2; k++, roots += ROOT_BYTES) {
    const low = load<usize>(places + k * 4),
      high = load<usize>(places + (POINTS - k) * 4);
    const lowRe = v128.load(low),
      lowIm = v128.load(low, 16),
      highRe = v128.load(high),
      highIm = v128.load(high, 16);
    const evenRe = f32x4.add(lowRe, highRe),
      evenIm = f32x4.sub(lowIm, highIm);
    const oddRe = f32x4.add(lowIm, highIm),
      oddIm = f32x4.sub(highRe, lowRe);
    const rootRe = v128.load32_splat(roots),
      rootIm = v128.load32_splat(roots, 4);
    const turnedRe = f32x4.sub(f32x4.mul(oddRe, rootRe), f32x4.mul(oddIm, rootIm));
    const turnedIm = f32x4.add(f32x4.mul(oddRe, rootIm), f32x4.mul(oddIm, rootRe));
    v128.store(power + k * 16, squaredLength(f32x4.add(evenRe, turnedRe), f32x4.add(evenIm, turnedIm)));
    v128.store(power + (POINTS - k) * 16, squaredLength(f32x4.sub(evenRe, turnedRe), f32x4.sub(evenIm, turnedIm)));
  }
}

// @inline
function squaredLength(re: v128, im: v128): v128 {
  return f32x4.add(f32x4.mul(re, re), f32x4.mul(im, im));
}
