import { BANDS, BandLevels } from './band-levels.ts';
import { GATE_LOOK_AHEAD, Gate } from './gate.ts';
import { BLOCK_SECONDS, ECHO_SECONDS, LEARNING_SECONDS, Leakage } from './leakage.ts';

/** Once the others have been quiet for this many seconds, the loudest channel is left wholly to its detector. */
export const ALONE_SECONDS = 10;
/** Seconds by which the spectrogram's frames come late. */
const SPECTROGRAM_DELAY = 0.08;

export const OWN_SOUND_LOOK_AHEAD = BLOCK_SECONDS + GATE_LOOK_AHEAD + SPECTROGRAM_DELAY;
export const OWN_SOUND_MEMORY = LEARNING_SECONDS + ECHO_SECONDS + ALONE_SECONDS + 2;

/** Says, frame by frame, whether each channel carries a sound of its own: not noise, bleed or an echo of another. */
export class OwnSound {
  readonly #bands: BandLevels[];
  readonly #leakage: Leakage;
  readonly #gates: Gate[];
  readonly #blockFrames: number;
  readonly #aloneFrames: number;

  constructor(channelCount: number, grid: { sampleRate: number; step: number }) {
    this.#bands = Array.from({ length: channelCount }, () => new BandLevels(grid));
    this.#gates = this.#bands.map(() => new Gate(grid.step));
    this.#leakage = new Leakage(channelCount, grid.step);
    this.#blockFrames = Math.round(BLOCK_SECONDS / grid.step);
    this.#aloneFrames = Math.round(ALONE_SECONDS / grid.step);
  }

  push(channels: readonly Float32Array[]): void {
    for (const [channel, bands] of this.#bands.entries()) bands.push(channels[channel]);
    while (this.#bands[0].levels.length >= this.#blockFrames * BANDS) this.#judgeBlock();
  }

  end(): void {
    for (const bands of this.#bands) bands.flush();
    while (this.#bands[0].levels.length > 0) this.#judgeBlock();
  }

  /** Each channel's frames as 0 or 1. They must lie `OWN_SOUND_LOOK_AHEAD` behind the audio. Earlier ones are dropped. */
  frames(from: number, to: number): Float32Array[] {
    return this.#gates.map(({ flags }) => flags.read(from, to));
  }

  #judgeBlock(): void {
    const first = this.#gates[0].flags.end;
    const sounds = this.#leakage.judge(this.#bands.map(({ levels }) => levels.take(this.#blockFrames * BANDS)));
    for (const [channel, gate] of this.#gates.entries()) gate.push(sounds[channel]);
    const { loudest } = this.#leakage;
    const isQuiet = (gate: Gate, channel: number) => channel === loudest || gate.lastSound < first - this.#aloneFrames;
    if (this.#gates.every(isQuiet)) this.#gates[loudest].flags.raise(first, first + sounds[0].length);
  }
}
