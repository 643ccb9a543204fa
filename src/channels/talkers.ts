// The one place that decides between a mix and one talker per channel: for each second, and from that for a recording.
import { decibels, SILENCE } from '../dsp/scales.ts';
import type { Analysis } from '../timeline/analysis.ts';
import { speakingSpans } from '../timeline/segmenter.ts';
import { byTime, totalSeconds, union } from '../timeline/spans.ts';
import type { Span, Turn } from '../timeline/types.ts';
import { type Covariance, highestTwo, TICKS_A_SECOND } from './downmix.ts';

/** Seconds of audio behind a decision. */
export const JUDGED_SECONDS = 30;
/** Ticks this far below the loud ones, in dB, are pauses. */
const SPEECH_RANGE = 20;
/** A source that is this much louder in one channel, in dB, belongs to that channel. */
const APART = 9.5;
/** Microphones in one room seldom differ by this many dB, but a talker and a late echo often do. */
const [FAR_APART, MAX_FAR_APART] = [15.5, 0.08];
/** Level differences are clipped to this many dB, so that digital silence is no different from a quiet line. */
const MAX_DIFFERENCE = 40;
/** Above this squared correlation two channels carry the same waveform. */
const COHERENT = 0.8;
/** The share of ticks that may lie between two talkers' levels: their overlap. */
const MAX_BETWEEN = 0.3;
/** So many ticks with one source in two channels, among the latest, make a mix: a word in 8 s. */
const [MIN_CENTRED_TICKS, LATEST_TICKS] = [10, 8 * TICKS_A_SECOND];
/** The share of ticks at either extreme that is put down to chance. */
const STRAY = 0.02;
/** A channel has a talker, and not just a stray sound, once it has this many seconds or this share of the speech. */
const TALKER_SECONDS = 1;
const TALKER_SHARE = 0.02;

/**
 * Tells one talker per channel from a mix, by the level difference between the two busiest channels. In a mix the
 * differences gather near 0 dB. With a talker per channel they lie far from it or, whatever the channels' gains, in two
 * heaps with little between.
 */
export class ChannelJudge {
  readonly #ticks: { levels: number[]; isUneven: boolean; isCentred: boolean }[] = [];

  add(covariance: Covariance): void {
    const size = Math.sqrt(covariance.length);
    const levels: number[] = [];
    for (let at = 0; at < covariance.length; at += size + 1) levels.push(decibels(covariance[at]));
    const [first, second] = highestTwo(size, (channel) => levels[channel]);
    const shared = covariance[Math.max(first, second) * size + Math.min(first, second)];
    const coherence = shared ** 2 / (covariance[first * (size + 1)] * covariance[second * (size + 1)]);
    const isCentred = levels[first] - levels[second] < APART / 2 && coherence > COHERENT;
    const tick = { levels, isUneven: levels[first] - Math.min(...levels) >= APART, isCentred };
    if (this.#ticks.push(tick) > JUDGED_SECONDS * TICKS_A_SECOND) this.#ticks.shift();
  }

  isSeparate(): boolean {
    const ticks = this.#ticks;
    // Most stereo is settled here.
    if (!ticks.some(({ isUneven }) => isUneven)) return false;
    // Buzz, hiss and timecode hold their level, however loud they are, and speech does not.
    const live = ticks[0].levels
      .map((_, channel) => {
        const levels = new Histogram(SILENCE, -SILENCE);
        for (const tick of ticks) levels.add(tick.levels[channel]);
        return { channel, peak: levels.quantile(1 - STRAY), floor: levels.quantile(5 * STRAY) };
      })
      .filter(({ peak, floor }) => peak - floor >= APART)
      .sort((x, y) => y.peak - x.peak);
    if (isSurround(live, ticks[0].levels.length)) return false;
    if (live.length < 2) return true;
    const [{ channel: a, peak }, { channel: b }] = live;
    const differences = new Histogram(-MAX_DIFFERENCE, MAX_DIFFERENCE);
    let centred = 0;
    for (let index = 0; index < ticks.length; index++) {
      const { levels, isCentred } = ticks[index];
      let loudest = SILENCE;
      for (const { channel } of live) loudest = Math.max(loudest, levels[channel]);
      if (loudest < peak - SPEECH_RANGE) continue;
      if (loudest === levels[a] || loudest === levels[b]) differences.add(levels[a] - levels[b]);
      if (isCentred && index >= ticks.length - LATEST_TICKS) centred++;
    }
    // Two people at once do not correlate. A third talker between them does, and so does a prompt on both lines.
    if (centred >= MIN_CENTRED_TICKS) return false;
    const apart = 1 - differences.shareBetween(-APART, APART);
    const [low, high] = [differences.quantile(STRAY), differences.quantile(1 - STRAY)];
    if (apart > 0.5 || high - low < 2 * APART) return apart > 0.5;
    const third = (high - low) / 3;
    const farApart = 1 - differences.shareBetween(-FAR_APART, FAR_APART);
    return farApart > MAX_FAR_APART || differences.shareBetween(low + third, high - third) < MAX_BETWEEN;
  }
}

/** A 5.1 or 7.1 programme is led by a front channel, uses the centre, and has nothing like speech in the bass channel. */
function isSurround(live: readonly { channel: number; peak: number }[], channelCount: number): boolean {
  const [centre, bass] = [2, 3].map((index) => live.find(({ channel }) => channel === index));
  if ((channelCount !== 6 && channelCount !== 8) || !centre || live[0].channel > centre.channel) return false;
  return !bass || bass.peak < live[0].peak - MAX_DIFFERENCE;
}

/**
 * Each channel's turns, if the recording as a whole is separate: most of its speech lies in seconds that were judged
 * so, since only those have turns, and two channels have talkers.
 */
export function turnsOfChannels({ talkers, frames, step, duration }: Analysis, speech: Span[]): Turn[] | undefined {
  if (!talkers || talkers.kind === 'voices') return undefined;
  const tracks = talkers.names.map((speaker, channel) =>
    speakingSpans(frames.activity?.[channel] ?? new Float32Array(), step, duration).map((span) => ({
      ...span,
      speaker,
    })),
  );
  const turns = tracks.flat().sort(byTime);
  const least = Math.min(TALKER_SECONDS, TALKER_SHARE * totalSeconds(speech));
  const inUse = tracks.filter((track) => totalSeconds(track) > least).length;
  const isSeparate = inUse >= 2 && totalSeconds(union(turns)) >= totalSeconds(speech) / 2;
  return isSeparate || talkers.kind === 'channels' ? turns : undefined;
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
