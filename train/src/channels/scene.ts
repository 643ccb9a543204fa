// Simulated recordings with a channel per person: headsets in a room, and calls.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readMono } from '../../../src/audio/read.ts';
import { PREFERRED_RATE as RATE } from '../../../src/defaults.ts';
import { concatenate, meanSquare, splitRows } from '../../../src/dsp/arrays.ts';
import { decibelsToGain, decibelsToPower } from '../../../src/dsp/scales.ts';
import type { Random } from '../../../src/random.ts';
import { union, widen } from '../../../src/timeline/spans.ts';
import type { Span } from '../../../src/timeline/types.ts';
import { Fourier } from '../simulation/fourier.ts';
import { addInto } from '../simulation/sound.ts';
import { breath, knock, normalised, scatter } from './nuisances.ts';

const FRAME = RATE / 100;
const TRANSFORMS = [2 ** 18, 2 ** 18, 2 ** 19].map((size) => new Fourier(size));
/** Seconds left empty, so that a delayed sound does not wrap round. */
const MARGIN = 2.5;

type Material = Awaited<ReturnType<typeof readMaterial>>;

/** Reads a sample of the corpus. Every sound has an RMS of 1. */
export async function readMaterial(corpus: string, random: Random) {
  const read = async (folder: string, count: number, seconds: number) => {
    const names = readdirSync(join(corpus, folder), { recursive: true, encoding: 'utf8' }).sort();
    const sounds: Float32Array[] = [];
    for (const name of random.shuffled(names.filter((name) => /\.(opus|flac|wav)$/.test(name))).slice(0, count)) {
      sounds.push(normalised(await readMono(join(corpus, folder, name), RATE, { end: seconds })));
    }
    return sounds;
  };
  const readAll = async (folders: string[], count: number, seconds: number) => {
    const sets: Float32Array[][] = [];
    for (const folder of folders) sets.push(await read(folder, count, seconds));
    return sets;
  };
  // Labels come from the level, so the speech has to be clean.
  const speakers = readdirSync(join(corpus, 'speech')).filter((name) =>
    /^(librispeech|speechocean|retelling)/.test(name),
  );
  const voices = await readAll(
    random
      .shuffled(speakers.sort())
      .slice(0, 200)
      .map((name) => `speech/${name}`),
    3,
    12,
  );
  const isClean = (voice: Float32Array) => {
    const powers = new Float32Array(splitRows(voice, FRAME).map(meanSquare)).sort();
    return voice.length > 8 * RATE && powers[Math.floor(powers.length / 20)] < decibelsToPower(-30);
  };
  return {
    voices: voices.map(concatenate).filter(isClean),
    words: (await readAll(['vocal/filler', 'vocal/hum', 'vocal/word'], 50, 1.2)).flat(),
    vocal: await readAll(['vocal/breath', 'vocal/cough', 'vocal/laugh', 'vocal/mouth'], 30, 3),
    noise: await read('noise', 100, 6),
    music: await read('music', 25, 15),
    rooms: await read('rooms', 150, 0.75),
  };
}

const addTo = (target: Float32Array, sound: Float32Array, offset: number, decibels: number): void =>
  addInto(target, sound, offset, decibelsToGain(decibels));

/** People take turns, come in early, and put short words into each other's turns. Some hardly speak. */
function converse(material: Material, count: number, seconds: number, size: number, random: Random) {
  const people = random
    .shuffled(material.voices)
    .slice(0, count)
    .map((voice) => ({
      voice,
      dry: new Float32Array(size),
      spans: [] as Span[],
      busyUntil: -Infinity,
      talkativeness: random.logUniform(0.15, 1),
    }));
  type Person = (typeof people)[number];
  const someoneBut = (other?: Person): Person => {
    const person = random.pick(people);
    return (person !== other || count === 1) && random.chance(person.talkativeness) ? person : someoneBut(other);
  };
  const excerpt = ({ voice }: Person, length: number): Float32Array => {
    const words = voice.subarray(random.below(voice.length - length * RATE)).subarray(0, Math.floor(length * RATE));
    if (meanSquare(words) < 0.25) return excerpt({ voice } as Person, length);
    return normalised(words).map((sample, i) => sample * Math.min(1, i / FRAME, (words.length - i) / FRAME));
  };
  const say = (person: Person, start: number, words: Float32Array, decibels: number) => {
    if (start < person.busyUntil) return;
    person.busyUntil = start + words.length / RATE;
    addTo(person.dry.subarray(0, seconds * RATE), words, Math.floor(start * RATE), decibels);
    for (const [index, frame] of splitRows(words, FRAME).entries()) {
      const time = start + index / 100;
      if (meanSquare(frame) > decibelsToPower(-25) && time < seconds)
        person.spans.push({ start: time, end: time + 0.011 });
    }
  };
  const pace = random.uniform(-2.2, -0.3);
  for (let time = random.uniform(-3, 1), person = someoneBut(); time < seconds; ) {
    const length = random.uniform(1, 7);
    say(person, time, excerpt(person, length), random.normal(0, 3));
    for (let at = time + random.uniform(0.5, 7); at < time + length; at += random.uniform(1, 7)) {
      const listener = random.pick(people);
      const words = random.chance(0.4) ? random.pick(material.words) : excerpt(listener, random.uniform(0.25, 1));
      say(listener, at, words, random.normal(-4, 5));
    }
    const keepsFloor = random.chance(0.3);
    time += length + (keepsFloor || length < 2 ? random.uniform(0.1, 1.2) : random.uniform(pace, 1));
    if (!keepsFloor) person = someoneBut(person);
  }
  // A person keeps their turn through a breath, so pauses are bridged, and edges widened by a frame.
  return people.map(({ dry, spans }) => ({ dry, spans: widen(union(spans, 0.55), 0.02, seconds) }));
}

/** Each channel's samples, and when each person who owns it speaks. */
export function simulateScene(material: Material, random: Random): { samples: Float32Array; owners: Span[][] }[] {
  const fourier = random.pick(TRANSFORMS);
  const { size } = fourier;
  const seconds = Math.floor(size / RATE - MARGIN);
  const isRoom = random.chance(0.55);
  const channelCount = random.pick([2, 2, 2, 2, 2, 3, 4, 4]);
  // One too few leaves a channel spare. Extra people have no microphone, or share the first.
  const extra = random.pick(isRoom ? [-1, 0, 0, 0, 0, 1, 1, 2, 2] : [-1, 0, 0, 0, 0, 0, 1]);
  const isShared = !isRoom || random.chance(0.1);
  const people = converse(material, channelCount + extra, seconds, size, random).map(({ dry, spans }, index) => {
    // Coughs and laughs carry to the other microphones, as speech does.
    const vocal = () => random.pick(random.pick(material.vocal));
    if (random.chance(0.5))
      scatter(dry.subarray(0, seconds * RATE), 0.1, vocal, () => decibelsToGain(random.uniform(-25, 0)), random);
    return { spans, spectrum: fourier.forward(dry), channel: index < channelCount ? index : isShared ? 0 : -1 };
  });
  const bleed = isRoom ? random.uniform(-32, -9) : random.chance(0.25) ? random.uniform(-35, -10) : undefined;
  const isTelephone = !isRoom && random.chance(0.4);
  const shift = isRoom && random.chance(0.15) ? random.uniform(0, 1.95) : 0;
  const shifted = random.below(channelCount);

  /** Adds a path through a room, or a wire, to an impulse response. */
  const addPath = (response: Float32Array, decibels: number, delay: number, isDry: boolean) => {
    const room = isDry ? Float32Array.of(1) : random.pick(material.rooms);
    for (const wrap of [0, size])
      addTo(response, room, Math.round(delay * RATE) + wrap, decibels - 10 * Math.log10(room.length));
  };
  return Array.from({ length: channelCount }, (_, channel) => {
    const late = channel === shifted ? shift : 0;
    const spectrum = new Float32Array(size);
    for (const person of people) {
      const response = new Float32Array(size);
      if (person.channel === channel) {
        addPath(response, 0, late, true);
        if (random.chance(0.6)) addPath(response, random.uniform(-30, -10), late + 0.005, false);
      } else {
        if (bleed) addPath(response, Math.min(-7, bleed + random.normal(0, 3)), late + 0.004, random.chance(0.2));
        const delay = random.chance(0.2) ? random.uniform(-2, 2) : random.uniform(0.03, 0.7);
        if (!isRoom && random.chance(0.6)) addPath(response, random.uniform(-32, -6), delay, random.chance(0.6));
      }
      multiplyAdd(spectrum, person.spectrum, fourier.forward(response));
    }
    const tilt = random.normal(0, 0.2);
    for (let at = 0; at < size; at += 64) {
      const hertz = (at * RATE) / (2 * size);
      const gain = (isTelephone && (hertz < 280 || hertz > 3500) ? 0.01 : ((hertz + 200) / 700) ** tilt) / size;
      for (let i = at; i < at + 64; i++) spectrum[i] *= gain;
    }
    const samples = fourier.backward(spectrum).slice(0, seconds * RATE);
    addLocalSounds(samples, material, isRoom, random);
    const gain = 0.04 * decibelsToGain(random.chance(0.1) ? random.uniform(-50, 0) : random.normal(0, 4));
    const owners = people.filter((person) => person.channel === channel);
    return {
      samples: samples.map((sample) => gain * sample),
      owners: owners.map(({ spans }) => spans.map(({ start, end }) => ({ start: start + late, end: end + late }))),
    };
  });
}

/** Adds what one channel alone has: breaths, knocks, hiss, hum, and at times noise or music. */
function addLocalSounds(samples: Float32Array, material: Material, isHeadset: boolean, random: Random): void {
  const around = (decibels: number) => () => decibelsToGain(random.normal(decibels, 5));
  if (random.chance(isHeadset ? 0.75 : 0.3)) {
    scatter(samples, random.logUniform(0.15, 1), () => breath(random), around(random.uniform(-28, 0)), random);
    scatter(samples, random.logUniform(0.03, 0.5), () => knock(random), around(random.uniform(-25, 0)), random);
  }
  if (random.chance(0.3))
    scatter(samples, 0.15, () => random.pick(material.noise), around(random.uniform(-35, -10)), random);
  if (!isHeadset && random.chance(0.12)) scatter(samples, 0.3, () => random.pick(material.music), around(-8), random);
  if (!isHeadset && random.chance(0.25)) return;
  const hiss = decibelsToGain(random.uniform(-60, -18));
  const hum = random.chance(0.1) ? decibelsToGain(random.uniform(-40, -5)) : 0;
  const [colour, period] = [random.uniform(0, 0.95), RATE / random.pick([50, 60])];
  for (let i = 0, noise = 0; i < samples.length; i++) {
    noise = colour * noise + random.uniform(-1, 1);
    samples[i] += hiss * noise + (i % period < period / 2 ? hum : -hum);
  }
}

/** sum += a · b, for spectra as `Fourier` lays them out. The bins at 0 Hz and half the rate stay empty. */
function multiplyAdd(sum: Float32Array, a: Float32Array, b: Float32Array): void {
  for (let at = 2; at < sum.length; at += 2) {
    sum[at] += a[at] * b[at] - a[at + 1] * b[at + 1];
    sum[at + 1] += a[at] * b[at + 1] + a[at + 1] * b[at];
  }
}
