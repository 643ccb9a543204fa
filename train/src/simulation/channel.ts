// What microphones, lines, broadcasters and codecs do to a mixture.

import { decibelsToGain } from '../../../src/dsp/scales.ts';
import type { Random } from '../../../src/random.ts';
import { equalise, randomEqualiser } from './equaliser.ts';
import { Fourier, wholeExample } from './fourier.ts';
import { scratchCopy } from './scratch.ts';
import type { SimulationSettings } from './settings.ts';
import { addInto, rms } from './sound.ts';
import { EXAMPLE_SAMPLES, FRAME, RATE } from './timing.ts';
import { whiteNoise } from './white-noise.ts';

/** Takes the spectrum of what the microphone hears, and gives the samples that reach a file. */
export function transmit(spectrum: Float32Array, random: Random, settings: SimulationSettings): Float32Array {
  const isTelephone = random.chance(settings.telephone);
  const low = isTelephone && random.chance(0.6) ? random.uniform(150, 330) : random.logUniform(20, 140);
  const fullBand = random.chance(settings.lowPass) ? random.uniform(4000, 7800) : RATE;
  const high = isTelephone ? random.uniform(3300, 4000) : fullBand;
  colour(spectrum, low, high, random);
  const mixture = wholeExample.backward(spectrum).subarray(0, EXAMPLE_SAMPLES);

  if (random.chance(settings.echo)) {
    const delay = Math.round(random.uniform(0.02, 0.4) * RATE);
    const gain = decibelsToGain(random.uniform(-25, -7));
    addInto(mixture, equalise(scratchCopy(mixture), randomEqualiser(random, 3)), delay, gain);
  }
  if (random.chance(settings.compression)) compress(mixture, random);
  if (random.chance(settings.clipping)) saturate(mixture, random);
  if (random.chance(settings.codec)) degrade(mixture, high, random);
  if (random.chance(settings.companding)) compand(mixture, random);
  // Quantisation noise, which also fills the band that a low-pass emptied.
  if (random.chance(0.4))
    addInto(mixture, whiteNoise(random), 0, rms(mixture) * decibelsToGain(-random.uniform(30, 65)));
  if (random.chance(settings.gate)) gate(mixture, random);
  return mixture;
}

/** A pass band, with a random tilt and a smooth ripple of about 4 dB over log frequency. */
function colour(spectrum: Float32Array, low: number, high: number, random: Random): void {
  const edgeHertz = 150;
  const blockValues = 128;
  const decibelsAnOctave = random.normal(0, 1.3);
  const ripples = [0.25, 0.5, 1, 2].map((pace) => ({
    pace,
    depth: random.normal(0, 2.6),
    phase: random.uniform(0, 7),
  }));
  for (let start = 0; start < spectrum.length; start += blockValues) {
    const hertz = ((start + blockValues / 2) * RATE) / (2 * spectrum.length);
    const octave = Math.log2(hertz + 100);
    const ripple = ripples.reduce((sum, { pace, depth, phase }) => sum + depth * Math.cos(pace * octave + phase), 0);
    const fall = Math.min(Math.max((high - hertz) / edgeHertz, 0), 1);
    const gain =
      (decibelsToGain(ripple + decibelsAnOctave * (octave - 9)) * fall * fall) /
      (1 + (low / hertz) ** 3) /
      spectrum.length;
    for (let i = start; i < start + blockValues; i++) spectrum[i] *= gain;
  }
}

/** From a fast broadcast limiter to a slow automatic gain, which lifts the background in pauses. */
function compress(mixture: Float32Array, random: Random): void {
  const block = 32;
  const threshold = rms(mixture) * decibelsToGain(random.uniform(-30, 0));
  const exponent = 1 / random.logUniform(2, 15) - 1;
  const attack = Math.exp(-block / (RATE * random.logUniform(0.001, 0.02)));
  const release = Math.exp(-block / (RATE * random.logUniform(0.015, 0.8)));
  let envelope = threshold;
  let gain = 1;
  for (let start = 0; start < mixture.length; start += block) {
    let level = 0;
    for (let i = start; i < start + block; i++) level = Math.max(level, Math.abs(mixture[i]));
    envelope = level + (level > envelope ? attack : release) * (envelope - level);
    const slope = (Math.max(envelope / threshold, 1) ** exponent - gain) / block;
    for (let i = start; i < start + block; i++, gain += slope) mixture[i] *= gain;
  }
}

/** Calls and edited podcasts fall to digital silence between words. */
function gate(mixture: Float32Array, random: Random): void {
  const threshold = rms(mixture) * decibelsToGain(-random.uniform(22, 40));
  const holdFrames = 5 + random.below(25);
  let quietFrames = 0;
  for (let start = 0; start < mixture.length; start += FRAME) {
    const frame = mixture.subarray(start, start + FRAME);
    quietFrames = rms(frame) < threshold ? quietFrames + 1 : 0;
    if (quietFrames > holdFrames) frame.fill(0);
  }
}

function saturate(mixture: Float32Array, random: Random): void {
  const limit = rms(mixture) * random.logUniform(1.5, 6);
  const isHard = random.chance(0.5);
  for (let i = 0; i < mixture.length; i++) {
    const x = mixture[i] / limit;
    mixture[i] = isHard ? Math.min(Math.max(x, -1), 1) : x / Math.sqrt(1 + x * x);
  }
}

/** The noise of µ-law and ADPCM, which follows the sample's size. */
function compand(mixture: Float32Array, random: Random): void {
  const [white, share] = [whiteNoise(random), decibelsToGain(-random.uniform(24, 40))];
  for (let i = 0; i < mixture.length; i++) mixture[i] *= 1 + share * white[i];
}

const shortFrame = new Fourier(512);
const SINE_WINDOW = Float32Array.from({ length: shortFrame.size }, (_, i) =>
  Math.sin((Math.PI * (i + 0.5)) / shortFrame.size),
);

/**
 * The marks of low-rate codecs and noise suppressors, which are too slow to run for real: noise that follows each
 * band's level, holes beside strong bins, and a floor that is cut away.
 */
function degrade(mixture: Float32Array, highHertz: number, random: Random): void {
  const { size } = shortFrame;
  const bandValues = 16;
  const noiseShare = decibelsToGain(-random.uniform(8, 24));
  const holeShare = random.chance(0.5) ? random.uniform(0, 0.7) : 0;
  const floor = random.chance(0.4) ? size * (rms(mixture) * decibelsToGain(-random.uniform(25, 50))) ** 2 : 0;
  const [input, frame, white] = [scratchCopy(mixture), new Float32Array(size), whiteNoise(random)];
  mixture.fill(0, size / 2);
  for (let start = 0; start + size <= mixture.length; start += size / 2) {
    for (let i = 0; i < size; i++) frame[i] = input[start + i] * SINE_WINDOW[i];
    shortFrame.forward(frame);
    for (let band = 0; band < Math.min(size, (2 * size * highHertz) / RATE); band += bandValues) {
      let power = 1e-30;
      for (let i = band; i < band + bandValues; i++) power += (frame[i] * frame[i]) / bandValues;
      const noise = noiseShare * Math.sqrt(power);
      const kept = power / (power + floor);
      for (let i = band; i < band + bandValues; i++) {
        const value = frame[i] * frame[i] < holeShare * power ? 0 : frame[i];
        frame[i] = kept * (value + noise * white[start + i]);
      }
    }
    shortFrame.backward(frame);
    for (let i = start === 0 ? size / 2 : 0; i < size; i++) mixture[start + i] += (frame[i] * SINE_WINDOW[i]) / size;
  }
}
