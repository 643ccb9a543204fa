// The ways in which voices reach the channels of a recording.

import { decibelsToGain } from '../../src/dsp/scales.ts';
import type { Random } from '../../src/random.ts';
import { breath, knock, scatter } from '../../train/src/channels/nuisances.ts';
import { addInto } from '../../train/src/simulation/sound.ts';
import { LEVEL, RATE } from './conversation.ts';

export interface Layout {
  name: string;
  people: number;
  needsLaughs?: boolean;
  /** In dB against the voices. −40 by default. */
  hiss?: number;
  render(voices: Float32Array[], random: Random, laughs: Float32Array[]): Float32Array[];
}

const scaled = (samples: Float32Array, gain: number) => delayed(samples, 0, 0, undefined, gain);
const sum = (...parts: Float32Array[]) =>
  parts.reduce((total, part) => delayed(part, 0, 0, total), new Float32Array(parts[0].length));

function delayed(
  samples: Float32Array,
  decibels: number,
  seconds: number,
  into: Float32Array = new Float32Array(samples.length),
  factor = 1,
) {
  addInto(into, samples, Math.round(seconds * RATE), factor * decibelsToGain(decibels));
  return into;
}

/** Sparse reflections that die away in 0.5 s, `decibels` below the voice in all. */
function reverberation(samples: Float32Array, decibels: number, random: Random): Float32Array {
  const times = Array.from({ length: 100 }, () => random.uniform(0.003, 0.35));
  const total = 10 * Math.log10(times.reduce((power, time) => power + 10 ** (-12 * time), 0));
  const tail = new Float32Array(samples.length);
  for (const time of times) delayed(samples, decibels - total - 120 * time, time, tail, random.pick([-1, 1]));
  return tail;
}

/** Chords that change twice a second. */
function music(length: number, decibels: number, random: Random): Float32Array {
  const samples = new Float32Array(length);
  for (let start = 0; start < length; start += RATE / 2) {
    for (let note = 0; note < 4; note++) {
      const turn = (2 * Math.PI * 220 * 2 ** (random.below(30) / 12)) / RATE;
      for (let i = 0; i < RATE / 2; i++)
        samples[start + i] += 0.05 * decibelsToGain(decibels) * Math.sin(turn * i) * Math.exp((-6 * i) / RATE);
    }
  }
  return samples;
}

const acrossRoom = (voice: Float32Array, decibels: number, random: Random) =>
  sum(delayed(voice, decibels - 3, random.uniform(0.002, 0.008)), reverberation(voice, decibels - 3, random));

/** Each channel is one person's voice, and what `leak` makes of everybody else's. */
const call = (
  name: string,
  leak: (voice: Float32Array, random: Random) => Float32Array,
  mismatch = 0,
  people = 2,
): Layout => ({
  name,
  people,
  render: (voices, random) =>
    voices.map((own, channel) => {
      const leaks = voices.filter((voice) => voice !== own).map((voice) => leak(voice, random));
      return scaled(sum(own, ...leaks), decibelsToGain(-mismatch * channel));
    }),
});

/** Two headsets in a room. Laughs reach the other microphone as speech does, and breaths and knocks do not. */
const headsets = (name: string, people: number): Layout => ({
  name,
  people,
  needsLaughs: true,
  render(voices, random, laughs) {
    const around = (decibels: number) => () => LEVEL * decibelsToGain(random.normal(decibels, 5));
    for (const voice of voices) scatter(voice, 0.05, () => random.pick(laughs), around(-6), random);
    const channels = call(name, (voice) => acrossRoom(voice, -20, random))
      .render(voices, random, laughs)
      .slice(0, 2);
    for (const channel of channels) {
      scatter(channel, 0.4, () => breath(random), around(-12), random);
      scatter(channel, 0.1, () => knock(random), around(-6), random);
    }
    return channels;
  },
});

const mix = (name: string, render: Layout['render'], people = 2): Layout => ({ name, people, render });

export const CALLS: Layout[] = [
  call('No leak', (voice) => scaled(voice, 0)),
  call('Bleed at −25 dB', (voice) => delayed(voice, -25, 0.003)),
  call('Bleed at −12 dB', (voice) => delayed(voice, -12, 0.003)),
  call('Room bleed at −20 dB', (voice, random) => acrossRoom(voice, -20, random)),
  call('Room bleed at −12 dB', (voice, random) => acrossRoom(voice, -12, random)),
  call('Echo at −20 dB', (voice, random) => delayed(voice, -20, random.uniform(0.05, 0.6))),
  call('Echo at −8 dB', (voice, random) => delayed(voice, -8, random.uniform(0.05, 0.6))),
  call('Bleed and echo at −15 dB', (voice, random) =>
    sum(acrossRoom(voice, -15, random), delayed(voice, -15, random.uniform(0.1, 0.4))),
  ),
  call('Room bleed at −18 dB, gains 15 dB apart', (voice, random) => acrossRoom(voice, -18, random), 15),
  call('Four microphones, room bleed at −18 dB', (voice, random) => acrossRoom(voice, -18, random), 0, 4),
  call('Bleed at −15 dB, up to 2 s early', (voice, random) => delayed(voice, -15, random.uniform(-2, 0))),
  {
    ...call('Room bleed at −20 dB, gains 40 dB apart', (voice, random) => acrossRoom(voice, -20, random), 40),
    hiss: -80,
  },
  headsets('Headsets with breaths, knocks and laughs', 2),
  headsets('The same, and two people with no microphone', 4),
  {
    name: 'Two of three people on one channel',
    people: 3,
    render: ([a, b, c]) => [sum(a, b, delayed(c, -20, 0.2)), sum(c, delayed(sum(a, b), -20, 0.2))],
  },
];

export const MIXES: Layout[] = [
  mix('Dual mono', (voices) => [sum(...voices), sum(...voices)]),
  mix('One-sided', (voices) => [scaled(voices[0], 0), sum(...voices)]),
  mix('Opposite phase', (voices) => [sum(...voices), scaled(sum(...voices), -1)]),
  mix('A mix, and its echo in the other channel', (voices) => [sum(...voices), delayed(sum(...voices), -10, 0.25)]),
  mix('Panned 8 dB', ([a, b]) => [sum(a, scaled(b, 0.4)), sum(scaled(a, 0.4), b)]),
  mix(
    'Three people: left, centre, right',
    ([a, b, c]) => [sum(a, scaled(b, 0.7), scaled(c, 0.2)), sum(scaled(a, 0.2), scaled(b, 0.7), c)],
    3,
  ),
  mix('Spaced pair in a room', (voices, random) =>
    voices.map((near, side) => {
      const far = voices[1 - side];
      return sum(near, delayed(far, -4, 0.0015), reverberation(near, -6, random), reverberation(far, -6, random));
    }),
  ),
  mix('Over stereo music', (voices, random) => [0, 1].map(() => sum(...voices, music(voices[0].length, -12, random)))),
  mix('5.1, speech in the centre', (voices, random) =>
    [-15, -15, 0, -200, -25, -25].map((decibels) =>
      decibels === 0 ? sum(...voices) : music(voices[0].length, decibels, random),
    ),
  ),
];

/** The layout's channels, each with its own hiss. */
export const record = (
  layout: Layout,
  voices: Float32Array[],
  random: Random,
  laughs: Float32Array[],
): Float32Array[] =>
  layout.render(voices, random, laughs).map((channel) => {
    const reach = 0.07 * decibelsToGain(layout.hiss ?? -40);
    for (let i = 0; i < channel.length; i++) channel[i] += random.uniform(-reach, reach);
    return channel;
  });
