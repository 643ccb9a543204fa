import { decibels } from './decibels.ts';
import { type Covariance, TICKS_A_SECOND } from './downmix.ts';

/** Seconds of audio behind a verdict. */
export const JUDGED_SECONDS = 30;
/** Ticks this far below the loud ones, in dB, are pauses. */
const SPEECH_RANGE = 20;
/** A source that is this much louder in one channel, in dB, belongs to that channel. */
const APART = 9.5;
/** Level differences are clipped to this many dB, so that digital silence is no different from a quiet line. */
const MAX_DIFFERENCE = 40;
/** Above this squared correlation two channels carry the same waveform. */
const COHERENT = 0.8;
/** The share of ticks that may lie between two talkers' levels: their overlap. */
const MAX_BETWEEN = 0.3;
/** The share of ticks at either extreme that is put down to chance. */
const STRAY = 0.02;

/**
 * Tells one talker a channel from a mix, by the level difference between the two busiest channels. In a mix the
 * differences gather near 0 dB. With a talker a channel they lie far from it or, whatever the channels' gains, in two
 * heaps with little between.
 */
export class ChannelJudge {
  readonly #size: number;
  readonly #ticks: { covariance: Covariance; levels: number[]; loudest: number }[] = [];

  constructor(channelCount: number) {
    this.#size = channelCount;
  }

  add(covariance: Covariance): void {
    const levels = Array.from({ length: this.#size }, (_, channel) => decibels(covariance[channel * (this.#size + 1)]));
    const tick = { covariance, levels, loudest: Math.max(...levels) };
    if (this.#ticks.push(tick) > JUDGED_SECONDS * TICKS_A_SECOND) this.#ticks.shift();
  }

  isSeparate(): boolean {
    const [a, b] = this.#busiestPair();
    const loud = quantile(Float32Array.from(this.#ticks, ({ loudest }) => loudest).sort(), 1 - STRAY) - SPEECH_RANGE;
    const ticks = this.#ticks.filter(
      ({ levels, loudest }) => loudest >= loud && Math.max(levels[a], levels[b]) === loudest,
    );
    const differences = ticks.map(({ levels }) =>
      Math.max(-MAX_DIFFERENCE, Math.min(MAX_DIFFERENCE, levels[a] - levels[b])),
    );
    const apart = differences.filter((difference) => Math.abs(difference) >= APART).length;
    if (apart < STRAY * ticks.length) return false;

    const sorted = Float32Array.from(differences).sort();
    const [low, high] = [quantile(sorted, STRAY), quantile(sorted, 1 - STRAY)];
    if (high - low < 2 * APART) return apart > ticks.length / 2;
    const between = ticks.filter((_, index) => Math.abs(differences[index] - (low + high) / 2) < (high - low) / 6);
    // Two people at once do not correlate. A third talker, panned between them, does.
    const centred = ticks.filter(
      ({ covariance }, index) =>
        Math.abs(differences[index]) < APART / 2 && this.#coherence(covariance, a, b) > COHERENT,
    );
    if (low < -APART && high > APART && centred.length > (ticks.length * MAX_BETWEEN) / 3) return false;
    return apart > ticks.length / 2 || between.length < MAX_BETWEEN * ticks.length;
  }

  /** The higher channel first. */
  #busiestPair(): number[] {
    if (this.#size === 2) return [1, 0];
    const energyOf = (channel: number) =>
      this.#ticks.reduce((sum, { covariance }) => sum + covariance[channel * (this.#size + 1)], 0);
    return Array.from({ length: this.#size }, (_, channel) => ({ channel, energy: energyOf(channel) }))
      .sort((x, y) => y.energy - x.energy)
      .slice(0, 2)
      .map(({ channel }) => channel)
      .sort((x, y) => y - x);
  }

  #coherence(covariance: Covariance, a: number, b: number): number {
    const size = this.#size;
    return covariance[a * size + b] ** 2 / (covariance[a * size + a] * covariance[b * size + b]);
  }
}

const quantile = (sorted: Float32Array, share: number): number => sorted[Math.round(share * (sorted.length - 1))];
