// Names people from samples of their voices.
import { readVoiceFolder } from '#voice-folder';
import { openAudio } from '../audio/open.ts';
import type { AudioInput } from '../audio/types.ts';
import { monoBlocks } from '../channels/mono.ts';
import { PREFERRED_RATE } from '../defaults.ts';
import { FloatQueue } from '../dsp/float-queue.ts';
import { InputError, UsageError } from '../errors.ts';
import type { NeuralDetectors } from '../network/overlap-detector.ts';
import { FrameQueue } from '../timeline/frames.ts';
import { blocksOf, type Cluster, clusterOf, cosineOf, merged } from './blocks.ts';

/** Recordings by name or, in Node, a folder with a file or a sub-folder per person. */
export type VoiceSamples = string | Readonly<Record<string, AudioInput | readonly AudioInput[]>>;

/** People's voices by name. */
export type Voices = ReadonlyMap<string, Cluster>;

/** More of a sample than this adds nothing. */
const SAMPLE_SECONDS = 300;
const LEAST_SPEECH_SECONDS = 0.5;
/** The cosine from which a voice is a sample's. It rises with each doubling of the samples, since one is then more likely alike by chance. */
const SAME_VOICE = { cosine: 0.65, perDoubling: 0.02 };

export async function enrolVoices(samples: VoiceSamples, createDetector: NeuralDetectors): Promise<Voices> {
  const voices = new Map<string, Cluster>();
  for (const [name, inputs] of Object.entries(typeof samples === 'string' ? readVoiceFolder(samples) : samples)) {
    const heard: Cluster[] = [];
    for (const input of [inputs].flat()) heard.push(await hearSample(name, input, createDetector));
    if (heard.length === 0) throw new UsageError(`there is no sample of ${name}`);
    voices.set(name, heard.reduce(merged));
  }
  return voices;
}

async function hearSample(person: string, input: AudioInput, createDetector: NeuralDetectors): Promise<Cluster> {
  const name = typeof input === 'string' || input instanceof File ? undefined : `the sample of ${person}`;
  const audio = await openAudio(input, { name, end: SAMPLE_SECONDS, preferredRate: PREFERRED_RATE });
  const [frames, embeddings] = [new FrameQueue(), new FloatQueue()];
  const detector = createDetector((block) => embeddings.push(block));
  for await (const samples of monoBlocks(audio, detector.sampleRate)) frames.push(detector.push(samples));
  frames.push(detector.flush());
  const blocks = blocksOf(embeddings.values, frames.frames, detector.step);
  const voice = clusterOf(blocks, blocks.alone);
  if (voice.seconds < LEAST_SPEECH_SECONDS) throw new InputError(audio.name, 'this voice sample has no speech');
  return voice;
}

/** Each cluster's name, if it has one. The most alike are paired first, and no name is given twice. */
export function matchVoices(clusters: readonly Cluster[], voices: Voices): (string | undefined)[] {
  const pairs = clusters.flatMap((cluster, index) =>
    [...voices].map(([name, voice]) => ({ index, name, cosine: cosineOf(cluster, voice) })),
  );
  const least = SAME_VOICE.cosine + SAME_VOICE.perDoubling * Math.log2(voices.size);
  const names = clusters.map((): string | undefined => undefined);
  for (const { index, name, cosine } of pairs.sort((a, b) => b.cosine - a.cosine)) {
    if (cosine >= least && names[index] === undefined && !names.includes(name)) names[index] = name;
  }
  return names;
}

/** Whether two clusters have a name each, and are more like their samples than like each other. */
export const areKnownApart =
  (voices: Voices) =>
  (a: Cluster, b: Cluster): boolean =>
    matchVoices([a, b], voices).every((name, index) => {
      const voice = voices.get(name ?? '');
      return voice && cosineOf([a, b][index], voice) > cosineOf(a, b);
    });
