import type { Random } from '../../../src/random.ts';
import { scratch } from './scratch.ts';
import { EXAMPLE_SAMPLES, RATE } from './timing.ts';

const TABLE_SIZE = 2048;

/** Ring and busy tones, beeps, alarms, sirens and simple tunes, for the whole of an example. They have a pitch, as voices do. */
export function tones(random: Random): Float32Array {
  const kind = random.pick(['line', 'line', 'alarm', 'siren', 'tune'] as const);
  const clip = scratch(EXAMPLE_SAMPLES);
  const wave = waveOf(kind === 'line' && random.chance(0.8) ? 0 : random.uniform(0, 0.8), random);
  const hertz = kind === 'alarm' ? random.logUniform(500, 3500) : random.logUniform(kind === 'tune' ? 180 : 300, 1100);
  const ratios = kind === 'siren' || random.chance(0.35) ? [1] : [1, random.uniform(1.04, kind === 'line' ? 1.45 : 2)];
  const [on, off] = [random.logUniform(0.08, 2), random.logUniform(0.05, 2.5)];
  const notes = Array.from({ length: 16 }, () => 2 ** (random.below(13) / 12));
  const [depth, isTwoTone, decay] = [random.uniform(0.1, 0.45), random.chance(0.3), random.uniform(0, 6)];
  const start = random.uniform(0, 5);

  /** The pitch as a ratio, and the amplitude. */
  const at = (time: number): [number, number] => {
    if (kind === 'tune') {
      const beats = time / Math.min(on + 0.1, 0.7);
      return [notes[Math.floor(beats) % notes.length], Math.exp(-decay * (beats % 1))];
    }
    if (kind !== 'siren') return [1, Number(time % (on + off) < on)];
    const swing = Math.sin((Math.PI * time) / (on + 0.1));
    return [Math.exp(depth * (isTwoTone ? Math.sign(swing) / 2 : swing)), 1];
  };
  const block = 32;
  for (const ratio of ratios) {
    let phase = 0;
    for (let first = 0; first < clip.length; first += block) {
      const [pitch, amplitude] = at(start + first / RATE);
      const advance = (TABLE_SIZE * hertz * ratio * pitch) / RATE;
      for (let i = first; i < first + block; i++, phase += advance)
        clip[i] += amplitude * wave[phase & (TABLE_SIZE - 1)];
    }
  }
  return clip;
}

/** One period, whose harmonics fall by `fall` each. */
function waveOf(fall: number, random: Random): Float32Array {
  const amplitudes = Array.from({ length: 5 }, (_, harmonic) =>
    harmonic > 0 ? random.uniform() * fall ** harmonic : 1,
  );
  return Float32Array.from({ length: TABLE_SIZE }, (_, i) =>
    amplitudes.reduce(
      (sum, amplitude, harmonic) => sum + amplitude * Math.sin((2 * Math.PI * (harmonic + 1) * i) / TABLE_SIZE),
      0,
    ),
  );
}
