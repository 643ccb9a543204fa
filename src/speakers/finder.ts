// Who speaks when, in a whole recording or in live audio.
import { turnsOfChannels } from '../channels/talkers.ts';
import { BLOCK_SECONDS } from '../network/embeddings.ts';
import type { NeuralDetectors } from '../network/overlap-detector.ts';
import type { Analysis, FoundSpeakers, FrameLayout } from '../timeline/analysis.ts';
import type { DetectorOptions } from '../timeline/detector.ts';
import { type Frames, framesIn, labelFrames } from '../timeline/frames.ts';
import { speakingSpans } from '../timeline/segmenter.ts';
import { spansBySpeaker } from '../timeline/spans.ts';
import type { Evidence } from '../timeline/speakers.ts';
import { type Blocks, blocksOf, type Cluster, clusterOf } from './blocks.ts';
import { findClusters, followVoices, parseSpeakerCount, type SpeakerCount } from './cluster.ts';
import { evidenceOf } from './evidence.ts';
import { areKnownApart, enrolVoices, matchVoices, type VoiceSamples, type Voices } from './voices.ts';

/** In live audio, a stranger is remembered once this many seconds of them have been heard. */
const STRANGER_SECONDS = 2;
const MAX_STRANGERS = 100;

export class SpeakerFinder {
  /** A detector that also gives out embeddings. */
  readonly createDetector: NeuralDetectors;
  readonly #count: SpeakerCount;
  readonly #voices: Voices | undefined;

  private constructor(createDetector: NeuralDetectors, count: SpeakerCount, voices?: Voices) {
    this.createDetector = createDetector;
    this.#count = count;
    this.#voices = voices;
  }

  static async load(model: DetectorOptions['model'], speakers?: number | string, voices?: VoiceSamples) {
    const count = parseSpeakerCount(speakers);
    const { loadNetworks } = await import('../network/method.ts');
    const createDetector = await loadNetworks(model, { withSpeakers: true });
    return new SpeakerFinder(
      createDetector,
      count,
      voices === undefined ? undefined : await enrolVoices(voices, createDetector),
    );
  }

  /** Adds the people to a whole recording's analysis. Separate channels know better, unless there are more people than channels. */
  find(analysis: Analysis, embeddings: Float32Array): Analysis {
    const { frames, step, duration, talkers } = analysis;
    const blocks = blocksOf(embeddings, frames, step);
    const channels = spansBySpeaker(turnsOfChannels(analysis, speakingSpans(frames.speech, step, duration)) ?? []);
    const voices = this.#voices ?? new Map();
    if (!talkers || channels.size < this.#count.least) {
      const clusters = findClusters(blocks, this.#count, areKnownApart(voices));
      return { ...analysis, speakers: describe(blocks, clusters, withNumbers(matchVoices(clusters, voices), voices)) };
    }
    const clusters = talkers.names.map((name) => {
      const isOwn = labelFrames(channels.get(name) ?? [], BLOCK_SECONDS, blocks.speech.length);
      return clusterOf(
        blocks,
        blocks.alone.filter((block) => isOwn[block]),
      );
    });
    // A name that a channel has already stays with that channel.
    const names = matchVoices(clusters, new Map([...voices].filter(([name]) => !talkers.names.includes(name))));
    return { ...analysis, talkers: { ...talkers, names: talkers.names.map((own, channel) => names[channel] ?? own) } };
  }

  /**
   * For live audio, which takes voices: finds the people in the latest frames, and knows them again by their voices. The
   * frames and the embeddings begin at `origin` seconds.
   */
  follow({ step }: FrameLayout): ((frames: Frames, origin: number, embeddings: Float32Array) => Evidence) | undefined {
    if (!this.#voices) return undefined;
    const known = new Map(this.#voices);
    const most = known.size + MAX_STRANGERS;
    return (frames, origin, embeddings) => {
      const blocks = blocksOf(embeddings, frames, step);
      const found = findClusters(blocks, { ...this.#count, least: 1 }, areKnownApart(known));
      const heard = new Map<string, Cluster>();
      for (const [index, match] of matchVoices(found, known).entries()) {
        const isNew = !match && found[index].seconds >= STRANGER_SECONDS && known.size < most;
        const name = isNew ? unusedName(known.size + 1, known) : match;
        if (name) heard.set(name, found[index]);
        if (name && isNew) known.set(name, found[index]);
      }
      // Whoever has just come in may not have been heard alone yet.
      const people = new Map([...known, ...heard]);
      const speakers = describe(blocks, [...people.values()], [...people.keys()]);
      return evidenceOf(speakers, speakingSpans(frames.speech, step, Infinity, framesIn(origin, step)), origin);
    };
  }
}

function describe(blocks: Blocks, clusters: readonly Cluster[], names: readonly string[]): FoundSpeakers {
  const { leaders, products } = followVoices(blocks, clusters);
  const likeness = clusters.map((_, person) =>
    blocks.speech.map((_, block) => products[block * clusters.length + person] / blocks.scale),
  );
  return { names, step: BLOCK_SECONDS, leaders, likeness };
}

/** People without a name are numbered after those with one. */
function withNumbers(names: readonly (string | undefined)[], voices: Voices): string[] {
  const taken = new Set(voices.keys());
  const first = names.filter((name) => name !== undefined).length + 1;
  return names.map((name) => {
    const given = name ?? unusedName(first, taken);
    taken.add(given);
    return given;
  });
}

const unusedName = (number: number, taken: { has(name: string): boolean }): string =>
  taken.has(`speaker ${number}`) ? unusedName(number + 1, taken) : `speaker ${number}`;
