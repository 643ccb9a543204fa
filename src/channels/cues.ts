import { PREFERRED_RATE } from '../defaults.ts';
import { mean } from '../dsp/arrays.ts';
import { FloatQueue } from '../dsp/float-queue.ts';
import { SILENCE } from '../dsp/scales.ts';
import { Workspace } from '../kernels/workspace.ts';
import type { LoadedMethod } from '../timeline/detector.ts';
import type { Frames } from '../timeline/frames.ts';
import { BANDS, BandLevels, STEP } from './band-levels.ts';
import { BLOCK, BLOCKS_A_SECOND, History, MAX_LAG, rowOf } from './history.ts';
import { ChannelPair, type Leak, shareARoom } from './leaks.ts';
import { OnDemand, type Stage } from './on-demand.ts';

/** What the gate is told about one frame of one channel. Each is about 1 in size, and 0 in silence. */
export const Cue = {
  /** How far the lower and upper bands rise above noise and leaks, and all above leaks that ring on in a room. */
  lowExcess: 0,
  highExcess: 1,
  roomExcess: 2,
  /** How far the channel, and the leaks alone, rise above its noise. */
  aboveNoise: 3,
  leak: 4,
  /** The channel's loudness against its peak, and that of its strongest band that is no leak. */
  loudness: 5,
  ownLoudness: 6,
  /** How well its changes match those of a source that leaks into it. */
  match: 7,
  /** Its loudness and peak against the highest among the other channels, in units of 30 dB. */
  lead: 8,
  peakLead: 9,
  /** The highest `roomExcess` and `loudness` among the others. */
  otherExcess: 10,
  otherLoudness: 11,
  /** The scores of the channel's detector and the downmix's, overlap as its square root. */
  speech: 12,
  overlap: 13,
  mixSpeech: 14,
  mixOverlap: 15,
  /** How much of its own sound the detectors have lately taken for no voice: high on a microphone that is breathed on. */
  clutter: 16,
} as const;
export const CUES = Object.keys(Cue).length;
/** Stands for the scores of a method that cannot tell a voice from other sounds. */
export const NO_SCORE = -1;

/** Work grows with the square of the channels. So many are microphones in a room, which have bleed but no echo. */
const MAX_CHANNELS_WITH_ECHO = 8;
/** In dB: how far noise alone rises above its floor, and a leak above its estimate. */
const [NOISE_SPREAD, LEAK_SPREAD] = [10, 3];
/** In dB. Nothing this far below a channel's peak matters, so digital silence is like a quiet line. */
const RANGE = 60;
/** A channel's detector rests once `roomExcess` has stayed below this for a second. */
const FAINT = 0.02;
/** Blocks over which `clutter` is averaged: 10 s. */
export const CLUTTER_BLOCKS = 50;

const clamp = (value: number, low: number, high: number) => Math.max(low, Math.min(high, value));

/** Measures the cues of channels at `PREFERRED_RATE`, `MAX_LAG` frames behind the audio. */
export class Cues {
  /** For each channel, laid out [frame][CUES]. */
  readonly queues: FloatQueue[];
  /** For each frame, 1 where the channels share a room, and otherwise 0. */
  readonly inOneRoom = new FloatQueue();
  readonly #workspace = new Workspace();
  readonly #match = this.#workspace.reserve(4);
  readonly #channels: {
    bands: BandLevels;
    history: History;
    detector: OnDemand;
    lastSound: number;
    clutter: number[];
  }[];
  readonly #pairs: ChannelPair[];
  readonly #mixFrames: ((from: number, to: number) => Frames) | undefined;
  #leaks: Leak[][] = [];

  /** Without `mixFrames`, which gives the downmix's scores, no detector is asked. */
  constructor(method: LoadedMethod, channelCount: number, mixFrames?: (from: number, to: number) => Frames) {
    const create = (): Stage => {
      const detector = method.createDetector();
      return { push: ([samples]) => detector.push(samples), flush: () => detector.flush() };
    };
    this.#channels = Array.from({ length: channelCount }, () => ({
      bands: new BandLevels(),
      history: new History(this.#workspace),
      detector: new OnDemand({ sampleRate: PREFERRED_RATE, step: STEP, leadIn: method.traits.memory ?? 0, create }),
      lastSound: -Infinity,
      clutter: [],
    }));
    const reach = channelCount <= MAX_CHANNELS_WITH_ECHO ? MAX_LAG : 0;
    this.#pairs = this.#channels.flatMap((a, index) =>
      this.#channels.slice(0, index).map((b) => new ChannelPair(this.#workspace, a.history, b.history, reach)),
    );
    this.#mixFrames = mixFrames;
    this.queues = this.#channels.map(() => new FloatQueue());
  }

  push(channels: readonly Float32Array[]): void {
    for (const [index, { bands, detector }] of this.#channels.entries()) {
      bands.push(channels[index]);
      detector.push([channels[index]]);
    }
    while (this.#channels[0].bands.levels.length >= BLOCK * BANDS) this.#advance(Infinity);
  }

  flush(): void {
    for (const { bands, detector } of this.#channels) {
      bands.flush();
      detector.end();
    }
    const [{ history, bands }] = this.#channels;
    const total = history.end + bands.levels.length / BANDS;
    while (total > 0 && history.end < total + MAX_LAG) this.#advance(total);
  }

  /** Takes in a block. `total` is the number of frames in the recording, once that is known. */
  #advance(total: number): void {
    for (const { bands, history } of this.#channels) {
      history.add(bands.levels.take(BLOCK * BANDS), bands.changes.take(BLOCK * BANDS));
    }
    for (const pair of this.#pairs) pair.add();
    const { end } = this.#channels[0].history;
    if (end % (BLOCK * BLOCKS_A_SECOND) === 0) {
      for (const { history } of this.#channels) history.learn();
      const leaks = this.#pairs.flatMap((pair) => pair.learn());
      this.#leaks = this.#channels.map(({ history }) => leaks.filter(({ target }) => target === history));
    }
    if (end > MAX_LAG) this.#describe(end - MAX_LAG - BLOCK, Math.min(total, end - MAX_LAG));
  }

  #describe(from: number, to: number): void {
    const blocks = this.#channels.map((_, channel) => this.#levelCues(channel, from, to));
    const peaks = this.#channels.map(({ history }) => history.peak);
    const mix = this.#mixFrames?.(from, to);
    this.inOneRoom.push(new Float32Array(to - from).fill(Number(mix !== undefined && shareARoom(this.#leaks.flat()))));
    for (const [index, channel] of this.#channels.entries()) {
      const { cues, loudness } = blocks[index];
      const others = blocks.filter((_, other) => other !== index);
      const peakLead = peaks[index] - Math.max(...peaks.filter((_, other) => other !== index));
      channel.detector.forgetBefore(from);
      const rests = !mix || channel.lastSound < from - BLOCK * BLOCKS_A_SECOND;
      const heard = rests ? undefined : channel.detector.frames(from, to);
      for (let frame = 0, at = 0; frame < to - from; frame++, at += CUES) {
        let loudest = SILENCE;
        for (const other of others) {
          loudest = Math.max(loudest, other.loudness[frame]);
          cues[at + Cue.otherExcess] = Math.max(cues[at + Cue.otherExcess], other.cues[at + Cue.roomExcess]);
          cues[at + Cue.otherLoudness] = Math.max(cues[at + Cue.otherLoudness], other.cues[at + Cue.loudness]);
        }
        cues[at + Cue.lead] = clamp((loudness[frame] - loudest) / 30, -1, 1);
        cues[at + Cue.peakLead] = clamp(peakLead / 30, -1.5, 1.5);
        cues[at + Cue.speech] = mix ? (heard?.speech[frame] ?? 0) : NO_SCORE;
        cues[at + Cue.overlap] = mix ? Math.sqrt(heard?.overlap[frame] ?? 0) : NO_SCORE;
        cues[at + Cue.mixSpeech] = mix ? mix.speech[frame] : NO_SCORE;
        cues[at + Cue.mixOverlap] = mix ? Math.sqrt(mix.overlap[frame]) : NO_SCORE;
      }
      if (channel.clutter.push(clutterOf(cues)) > CLUTTER_BLOCKS) channel.clutter.shift();
      const clutter = mix ? 4 * Math.sqrt(mean(channel.clutter)) : NO_SCORE;
      for (let at = Cue.clutter; at < cues.length; at += CUES) cues[at] = clutter;
      this.queues[index].push(cues);
    }
  }

  /** The cues that come from one channel's levels and what leaks into it, and each frame's loudness in dB. */
  #levelCues(index: number, from: number, to: number): { cues: Float32Array; loudness: Float32Array } {
    const channel = this.#channels[index];
    const { levels, peak, floor, end } = channel.history;
    const cues = new Float32Array((to - from) * CUES);
    const loudness = new Float32Array(to - from);
    const [direct, ringing] = [new Float32Array(BANDS), new Float32Array(BANDS)];
    const match = this.#workspace.floats(this.#match, 1);
    for (let frame = from, at = 0; frame < to; frame++, at += CUES) {
      direct.fill(SILENCE);
      ringing.fill(SILENCE);
      for (const { source, lag, gains } of this.#leaks[index]) {
        const [before, now, after] = [
          rowOf(frame - lag - 1),
          rowOf(frame - lag),
          rowOf(Math.min(end - 1, frame - lag + 1)),
        ];
        for (let band = 0; band < BANDS; band++) {
          const level = Math.max(source.levels[before + band], source.levels[now + band], source.levels[after + band]);
          direct[band] = Math.max(direct[band], level + gains[band]);
          ringing[band] = Math.max(ringing[band], Math.max(level, source.held[now + band]) + gains[band]);
        }
        const [own, theirs] = [channel.history.changesAt(frame), source.changesAt(frame - lag)];
        this.#workspace.kernels.correlate(own, theirs, BANDS, 0, 1, this.#match);
        cues[at + Cue.match] = Math.max(cues[at + Cue.match], match[0]);
      }
      const row = rowOf(frame);
      let strongest = SILENCE;
      for (let band = 0; band < BANDS; band++) {
        const level = levels[row + band];
        const noise = Math.max(floor[band] + NOISE_SPREAD, peak - RANGE);
        const excess = clamp(level - Math.max(noise, direct[band] + LEAK_SPREAD), 0, 20);
        const roomExcess = clamp(level - Math.max(noise, ringing[band] + 2 * LEAK_SPREAD), 0, 20);
        cues[at + (band < BANDS / 2 ? Cue.lowExcess : Cue.highExcess)] += excess / (5 * BANDS);
        cues[at + Cue.roomExcess] += roomExcess / (10 * BANDS);
        cues[at + Cue.aboveNoise] += clamp(level - noise, 0, 30) / (15 * BANDS);
        cues[at + Cue.leak] += clamp(direct[band] - noise, 0, 30) / (15 * BANDS);
        if (roomExcess > 0) strongest = Math.max(strongest, level);
      }
      loudness[frame - from] = mean(levels.subarray(row, row + BANDS));
      if (cues[at + Cue.aboveNoise] > 0)
        cues[at + Cue.loudness] = clamp(2 + (loudness[frame - from] - peak) / 25, 0, 2);
      if (strongest > SILENCE) cues[at + Cue.ownLoudness] = clamp(1.5 + (strongest - peak) / 25, 0, 2.5);
      if (cues[at + Cue.roomExcess] >= FAINT) channel.lastSound = frame;
      // The soft edges of words rise by little, in few bands.
      for (let cue = at; cue <= at + Cue.roomExcess; cue++) cues[cue] = Math.sqrt(cues[cue]);
    }
    return { cues, loudness };
  }
}

/** The mean excess that is no speech, or that comes with another channel's and yet is no overlap in the downmix. */
export function clutterOf(cues: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < cues.length; at += CUES) {
    const unheard = Math.min(1, cues[at + Cue.otherExcess]) * (1 - cues[at + Cue.mixOverlap]);
    sum += cues[at + Cue.roomExcess] * Math.max(1 - cues[at + Cue.speech], unheard) ** 2;
  }
  return sum / (cues.length / CUES);
}
