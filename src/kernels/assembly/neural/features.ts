// The network's input: band powers, and their logarithms with the level and the channel taken out.
// src/network/features.ts gives the definition.
import { Spectra } from '../fft';
import { lanesToRows, roundToInteger } from '../lanes';
import { reserve } from '../memory';

/** 60 dB under the mean power. */
const POWER_FLOOR: f32 = 1e-6;
/** A mean power under this is silence: single precision could not hold its inverse. */
const SILENT_POWER: f64 = 1e-30;

/** Makes frames of [band][2 planes] in 16 bits. */
export class Features {
  private readonly spectra: Spectra;
  /** For each band in turn: its first bin and its count of bins as integers, then as many weights. */
  private readonly bandTable: usize;
  private readonly bands: usize;
  /** Frames in the means that cancel the level and the channel, and how many of the level's lie in the future. */
  private readonly meanFrames: usize;
  private readonly levelAhead: usize;
  /** The integer that stands for 1. */
  private readonly scale: f32;
  /** A group's band powers, a vector per band, and then their mean. */
  private readonly pooled: usize;
  /** Rings, indexed by frame: band powers that wait for their level, mean powers as doubles, and plane 1. */
  private readonly waiting: usize;
  private readonly meanPowers: usize;
  private readonly pastLevels: usize;
  /** Each band's sum over `pastLevels`, in integers so that it cannot drift. */
  private readonly levelSums: usize;
  private frameCount: usize = 0;

  constructor(spectra: Spectra, bandTable: usize, bands: usize, meanFrames: usize, levelAhead: usize, scale: f32) {
    this.spectra = spectra;
    this.bandTable = bandTable;
    this.bands = bands;
    this.meanFrames = meanFrames;
    this.levelAhead = levelAhead;
    this.scale = scale;
    this.pooled = reserve((bands + 1) * 16);
    this.waiting = reserve((levelAhead + 4) * bands * 4);
    this.meanPowers = reserve(meanFrames * 8);
    this.pastLevels = reserve(meanFrames * bands * 2);
    this.levelSums = reserve(bands * 4);
  }

  /** Takes frames of samples, a multiple of four until the last call. Returns the end of what it wrote to `output`. */
  push(samples: usize, frames: i32, output: usize): usize {
    for (; frames > 0; frames -= 4, samples += this.spectra.groupBytes) {
      this.spectra.transform(samples);
      poolBands(this.spectra.power, this.bandTable, this.bands, this.pooled);
      lanesToRows(this.pooled, this.bands, this.waitingRow(this.frameCount), this.bands * 4);
      for (let lane = 0; lane < min(frames, 4); lane++) {
        output = this.advance(this.frameCount++, load<f32>(this.pooled + this.bands * 16 + lane * 4), output);
      }
    }
    return output;
  }

  /** Writes the remaining frames, and gets ready for another recording. */
  flush(output: usize): usize {
    for (let late: usize = 0; late < this.levelAhead; late++) output = this.advance(this.frameCount + late, 0, output);
    this.frameCount = 0;
    memory.fill(this.meanPowers, 0, this.meanFrames * 8);
    memory.fill(this.pastLevels, 0, this.meanFrames * this.bands * 2);
    memory.fill(this.levelSums, 0, this.bands * 4);
    return output;
  }

  /** Takes frame `newest` into the level, and writes the frame that was waiting for it. */
  private advance(newest: usize, meanPower: f32, output: usize): usize {
    store<f64>(this.meanPowers + (newest % this.meanFrames) * 8, meanPower);
    if (newest < this.levelAhead) return output;
    const oldest = max(newest + 1, this.meanFrames) - this.meanFrames;
    // Added afresh, because a running sum would keep a loud passage's rounding errors through the quiet one after it.
    const level = sumOfDoubles(this.meanPowers, this.meanFrames) / f64(this.frameCount - oldest);
    const frame = newest - this.levelAhead;
    const leaving = this.pastLevels + (frame % this.meanFrames) * this.bands * 2;
    // Two loops are faster than one, whose chain of dependent instructions would be too long for the processor to overlap.
    writeLevels(this.waitingRow(frame), this.bands, level > SILENT_POWER ? f32(1 / level) : 0, this.scale, output);
    addChanges(output, this.bands, leaving, this.levelSums, f32(min(frame + 1, this.meanFrames)));
    return output + this.bands * 4;
  }

  private waitingRow(frame: usize): usize {
    return this.waiting + (frame % (this.levelAhead + 4)) * this.bands * 4;
  }
}

function poolBands(power: usize, table: usize, bands: usize, pooled: usize): void {
  let total = f32x4.splat(0);
  for (const last = pooled + bands * 16; pooled < last; pooled += 16) {
    let bin = power + load<usize>(table) * 16;
    const end = table + 8 + load<usize>(table, 4) * 4;
    let sum = f32x4.splat(0);
    for (table += 8; table < end; table += 4, bin += 16) {
      sum = f32x4.add(sum, f32x4.mul(v128.load(bin), v128.load32_splat(table)));
    }
    v128.store(pooled, sum);
    total = f32x4.add(total, sum);
  }
  v128.store(pooled, f32x4.div(total, f32x4.splat(f32(bands))));
}

/** Writes plane 1 as 32-bit integers. */
function writeLevels(power: usize, bands: usize, gain: f32, scale: f32, levels: usize): void {
  const gains = f32x4.splat(gain),
    floor = f32x4.splat(POWER_FLOOR),
    slope = f32x4.splat(scale / 4),
    offset = f32x4.splat(scale);
  const end = power + bands * 4;
  do {
    const ratio = f32x4.pmax(floor, f32x4.add(f32x4.mul(v128.load(power), gains), floor));
    v128.store(levels, roundToInteger(f32x4.add(f32x4.mul(logarithm(ratio), slope), offset)));
    power += 16;
    levels += 16;
  } while (power < end);
}

/** Puts plane 2 in the levels' upper halves. They replace `leaving`, there and in the `sums` of `frames` frames. */
function addChanges(levels: usize, bands: usize, leaving: usize, sums: usize, frames: f32): void {
  const share = f32x4.splat(1 / frames),
    lowerHalves = i32x4.splat(0xffff);
  const end = levels + bands * 4;
  do {
    const level = v128.load(levels);
    const sum = i32x4.add(v128.load(sums), i32x4.sub(level, v128.load16x4_s(leaving)));
    const change = i32x4.sub(level, roundToInteger(f32x4.mul(f32x4.convert_i32x4_s(sum), share)));
    v128.store(sums, sum);
    v128.store64_lane(leaving, i16x8.narrow_i32x4_s(level, level), 0);
    v128.store(levels, v128.or(v128.and(level, lowerHalves), i32x4.shl(change, 16)));
    levels += 16;
    sums += 16;
    leaving += 8;
  } while (levels < end);
}

/** Reads up to seven values past the end, which `reserve` leaves at zero. */
function sumOfDoubles(values: usize, length: usize): f64 {
  let a = f64x2.splat(0),
    b = a,
    c = a,
    d = a;
  for (const end = values + length * 8; values < end; values += 64) {
    a = f64x2.add(a, v128.load(values));
    b = f64x2.add(b, v128.load(values, 16));
    c = f64x2.add(c, v128.load(values, 32));
    d = f64x2.add(d, v128.load(values, 48));
  }
  const pair = f64x2.add(f64x2.add(a, b), f64x2.add(c, d));
  return f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1);
}

/** ln x = e ln 2 + 2 artanh((m − 1) / (m + 1)), where x = m · 2^e and m lies in [√½, √2). Good to 2e-6. */
// @inline
function logarithm(x: v128): v128 {
  const one = f32x4.splat(1);
  const exponent = i32x4.shr_s(i32x4.sub(x, f32x4.splat(Mathf.SQRT1_2)), 23);
  const mantissa = i32x4.sub(x, i32x4.shl(exponent, 23));
  const z = f32x4.div(f32x4.sub(mantissa, one), f32x4.add(mantissa, one));
  const square = f32x4.mul(z, z);
  const tail = f32x4.add(f32x4.splat(2.0 / 3), f32x4.mul(square, f32x4.splat(2.0 / 5)));
  const series = f32x4.mul(z, f32x4.add(f32x4.splat(2), f32x4.mul(square, tail)));
  return f32x4.add(series, f32x4.mul(f32x4.convert_i32x4_s(exponent), f32x4.splat(Mathf.LN2)));
}
