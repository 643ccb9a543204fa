// What happens to a scene on its way to the listener. Rooms, compressors and codecs are ffmpeg's.

import { decibelsToGain, decibelsToPower } from '../../src/dsp/scales.ts';
import { asSamples, ffmpeg } from '../support/audio.ts';
import { type Material, SPEECH_POWER } from './material.ts';
import { CLIP_SECONDS } from './scenes.ts';
import { addAt, RATE, withPower } from './signal.ts';

export type Effect = (samples: Float32Array, material: Material) => Float32Array | Promise<Float32Array>;

const RAW = ['-f', 'f32le', '-ac', '1', '-ar', String(RATE)];
const TELEPHONE_BAND = ['-af', 'highpass=300,lowpass=3400', '-ar', '8000'];

function convert(samples: Float32Array, options: readonly string[]): Buffer {
  const bytes = new Uint8Array(samples.buffer, samples.byteOffset, samples.byteLength);
  return ffmpeg([...RAW, '-i', '-', ...options, '-'], bytes);
}

const filter =
  (graph: string): Effect =>
  (samples) =>
    asSamples(convert(samples, ['-af', graph, ...RAW]));

const codec =
  (container: string, ...options: string[]): Effect =>
  (samples) => {
    const encoded = convert(samples, [...options, '-f', container]);
    return asSamples(ffmpeg(['-f', container, '-i', '-', ...RAW, '-'], encoded));
  };

export const narrowband = codec('wav', '-ar', '8000');
export const muLaw = codec('wav', ...TELEPHONE_BAND, '-c:a', 'pcm_mulaw');
export const gsm = codec('gsm', ...TELEPHONE_BAND, '-c:a', 'libgsm');
export const lowRateMp3 = codec('mp3', '-b:a', '16k');
export const lowRateOpus = codec('ogg', '-c:a', 'libopus', '-b:a', '8k');

/** A fast, deep compressor into a limiter, which lifts breaths and room sound to near the speech. */
export const broadcast = filter(
  'acompressor=threshold=0.008:ratio=10:attack=2:release=80:makeup=30,treble=g=4,alimiter=limit=0.4:level=false',
);

/** One repeat of the sound, as from a public address system or a bad line. */
export const echo: Effect = (samples, { random }) => {
  const mix = samples.slice();
  const gain = decibelsToGain(-random.uniform(10, 20));
  addAt(
    mix,
    samples.map((sample) => sample * gain),
    random.uniform(0.08, 0.3),
  );
  return mix;
};

/** A measured room whose file name matches. */
export const room =
  (pattern?: RegExp): Effect =>
  (samples, material) => {
    const convolution = ['-i', material.file('rooms', pattern), '-filter_complex', 'afir', ...RAW];
    return withPower(asSamples(convert(samples, convolution)), SPEECH_POWER);
  };

/** Sounds of a held-out folder throughout, `snr` dB below the speech. */
export const over =
  (folder: string, snr: number): Effect =>
  async (samples, material) => {
    const mix = samples.slice();
    addAt(mix, withPower(await material.sound(folder, CLIP_SECONDS), SPEECH_POWER / decibelsToPower(snr)), 0);
    return mix;
  };

/** A good microphone's own noise, as no real recording has digital silence. */
export const hiss: Effect = (samples, { random }) =>
  samples.map((sample) => sample + random.normal(0, Math.sqrt(SPEECH_POWER / decibelsToPower(50))));
