import { decibels, SILENCE } from '../dsp/scales.ts';
import { type Covariance, TICKS_A_SECOND } from './downmix.ts';

/** Seconds of audio behind a verdict. */
export const JUDGED_SECONDS = 30;
/** Ticks this far below the loud ones, in dB, are pauses. */
const SPEECH_RANGE = 20;
/** A source that is this much louder in one channel, in dB, belongs to that channel. */
const APART = 9.5;
/** Microphones in one room seldom differ by this many dB, but a talker and a late echo often do. */
const FAR_APART = 15.5;
const MAX_FAR_APART = 0.08;
/** Level differences are clipped to this many dB, so that digital silence is no different from a quiet line. */
const MAX_DIFFERENCE = 40;
/** Above this squared correlation two channels carry the same waveform. */
const COHERENT = 0.8;
/** The share of ticks that may lie between two talkers' levels: their overlap. */
const MAX_BETWEEN = 0.3;
/** So many ticks with one source in both channels, among the latest, make a mix. */
const MIN_CENTRED_TICKS = 10;
const LATEST_TICKS = 8 * TICKS_A_SECOND;
/** The share of ticks at either extreme that is put down to chance. */
const STRAY = 0.02;
const SURROUND_SIZES = [6, 8];
const CENTRE = 2;
const BASS = 3;

/**
 * Tells one talker a channel from a mix, by the level difference between the two busiest channels. In a mix the
 * differences gather near 0 dB. With a talker a channel they lie far from it or, whatever the channels' gains, in two
 * heaps with little between.
 */
export class ChannelJudge {
  readonly #size: number;
  readonly #ticks: Tick[] = [];

  constructor(channelCount: number) {
    this.#size = channelCount;
  }

  add(covariance: Covariance): void {
    const levels = new Float32Array(this.#size).map((_, channel) => decibels(covariance[channel * (this.#size + 1)]));
    const loudest = Math.max(...levels);
    const tick = { covariance, levels, loudest, isUneven: loudest - Math.min(...levels) >= APART };
    if (this.#ticks.push(tick) > JUDGED_SECONDS * TICKS_A_SECOND) this.#ticks.shift();
  }

  isSeparate(): boolean {
    // Most stereo is settled here.
    if (!this.#ticks.some(({ isUneven }) => isUneven)) return false;
    const ranking = this.#busiestFirst();
    if (this.#isSurround(ranking)) return false;
    const { differences, centred } = this.#compare(Math.max(ranking[0], ranking[1]), Math.min(ranking[0], ranking[1]));
    // Two people at once do not correlate. A third talker between them does, and so does a prompt on both lines.
    if (centred >= MIN_CENTRED_TICKS) return false;
    const apart = 1 - differences.shareBetween(-APART, APART);
    const [low, high] = [differences.quantile(STRAY), differences.quantile(1 - STRAY)];
    if (high - low < 2 * APART) return apart > 0.5;
    if (1 - differences.shareBetween(-FAR_APART, FAR_APART) > MAX_FAR_APART) return true;
    const third = (high - low) / 3;
    return apart > 0.5 || differences.shareBetween(low + third, high - third) < MAX_BETWEEN;
  }

  /** Of the loud ticks that channel `a` or `b` leads: the level differences, and how many of late are centred. */
  #compare(a: number, b: number): { differences: Histogram; centred: number } {
    const size = this.#size;
    const loudness = new Histogram(SILENCE, -SILENCE);
    for (const { loudest } of this.#ticks) loudness.add(loudest);
    const loud = loudness.quantile(1 - STRAY) - SPEECH_RANGE;

    const differences = new Histogram(-MAX_DIFFERENCE, MAX_DIFFERENCE);
    let centred = 0;
    for (let index = 0; index < this.#ticks.length; index++) {
      const { covariance, levels, loudest } = this.#ticks[index];
      if (loudest < loud || Math.max(levels[a], levels[b]) < loudest) continue;
      const difference = levels[a] - levels[b];
      differences.add(difference);
      if (index < this.#ticks.length - LATEST_TICKS) continue;
      const coherence = covariance[a * size + b] ** 2 / (covariance[a * size + a] * covariance[b * size + b]);
      if (Math.abs(difference) < APART / 2 && coherence > COHERENT) centred++;
    }
    return { differences, centred };
  }

  /** A 5.1 or 7.1 programme has its dialogue in the centre, and nothing that sounds like speech in the bass channel. */
  #isSurround(ranking: number[]): boolean {
    return SURROUND_SIZES.includes(this.#size) && ranking[0] === CENTRE && ranking.at(-1) === BASS;
  }

  #busiestFirst(): number[] {
    if (this.#size === 2) return [0, 1];
    const energyOf = (channel: number) =>
      this.#ticks.reduce((sum, { covariance }) => sum + covariance[channel * (this.#size + 1)], 0);
    return Array.from({ length: this.#size }, (_, channel) => ({ channel, energy: energyOf(channel) }))
      .sort((x, y) => y.energy - x.energy)
      .map(({ channel }) => channel);
  }
}

interface Tick {
  readonly covariance: Covariance;
  readonly levels: Float32Array;
  readonly loudest: number;
  readonly isUneven: boolean;
}

/** Counts values to the nearest dB. Those outside the range count at its ends. */
class Histogram {
  total = 0;
  readonly #lowest: number;
  readonly #counts: number[];

  constructor(lowest: number, highest: number) {
    this.#lowest = lowest;
    this.#counts = new Array(highest - lowest + 1).fill(0);
  }

  add(value: number): void {
    this.#counts[Math.max(0, Math.min(this.#counts.length - 1, Math.round(value - this.#lowest)))]++;
    this.total++;
  }

  quantile(share: number): number {
    let bin = 0;
    for (let seen = this.#counts[0]; seen < share * this.total; seen += this.#counts[bin]) bin++;
    return this.#lowest + bin;
  }

  shareBetween(low: number, high: number): number {
    const inside = this.#counts.slice(Math.ceil(low - this.#lowest), Math.floor(high - this.#lowest) + 1);
    return inside.reduce((sum, count) => sum + count, 0) / this.total;
  }
}
