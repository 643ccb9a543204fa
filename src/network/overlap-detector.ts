import { Workspace } from '../kernels/workspace.ts';
import type { Detector } from '../timeline/detector.ts';
import type { Frames } from '../timeline/frames.ts';
import { Embedder, type EmbeddingConsumer } from './embeddings.ts';
import { FEATURE_LOOK_AHEAD, FEATURE_MEMORY, FeatureStream, HOP, SAMPLE_RATE } from './features.ts';
import type { StoredModel } from './model.ts';
import { Network } from './network.ts';
import { SCORE_SAMPLES, Scores } from './scores.ts';
import { reach } from './shape.ts';

/** Enough for a recording's channels to find theirs again. */
const MAX_IDLE_ENGINES = 8;

/** Features and network in one workspace. Packing the weights takes as long as seconds of audio, so it is reused. */
class Engine {
  readonly #features: FeatureStream;
  readonly #network: Network;
  readonly embedder: Embedder | undefined;
  #scores: Scores;
  readonly #model: StoredModel<'overlap'>;

  constructor(model: StoredModel<'overlap'>, speakerModel?: StoredModel<'speakers'>) {
    const workspace = new Workspace();
    this.#model = model;
    this.#scores = new Scores(model);
    const score = (frames: number, count: number) => {
      this.#scores.addLogits(this.#network.add(frames, count));
      this.embedder?.add(frames, count);
    };
    this.#features = new FeatureStream(workspace, score, dominantOffset);
    this.#network = new Network(workspace, model.layers, this.#features.batchFrames);
    this.embedder = speakerModel && new Embedder(workspace, speakerModel, this.#features.batchFrames);
  }

  push(samples: Float32Array): Frames {
    this.#scores.addSamples(samples);
    this.#features.push(samples);
    this.#scores.addLogits(this.#network.drain());
    this.embedder?.drain();
    return this.#scores.take();
  }

  /** The next `push` starts a new recording. */
  flush(): Frames {
    this.#features.flush();
    this.#scores.addLogits(this.#network.flush());
    this.embedder?.flush();
    const frames = this.#scores.flush();
    this.#scores = new Scores(this.#model);
    return frames;
  }
}

/**
 * The samples' DC offset where it outweighs their sound, and otherwise 0. No band hears an offset, but the step from
 * one to zeros outside the recording would be a click that sets the level for 3 s.
 */
function dominantOffset(edge: Float32Array): number {
  const sum = edge.reduce((total, sample) => total + sample, 0);
  const energy = edge.reduce((total, sample) => total + sample * sample, 0);
  return 2 * sum * sum > energy * edge.length ? sum / edge.length : 0;
}

export type NeuralDetectors = (onEmbedding?: EmbeddingConsumer) => Detector;

/** Makes detectors that run this model. Each holds an engine from its first `push` until its `flush`. */
export function neuralDetectors(
  model: StoredModel<'overlap'>,
  speakerModel?: StoredModel<'speakers'>,
): NeuralDetectors {
  const idle: Engine[] = [];
  const { threshold, presets } = model;
  const traits = {
    sampleRate: SAMPLE_RATE,
    step: SCORE_SAMPLES / SAMPLE_RATE,
    threshold,
    presets,
    recognisesSpeech: true,
    ...timing(model),
  };
  return (onEmbedding) => {
    let engine: Engine | undefined;
    const borrow = () => {
      engine ??= idle.pop() ?? new Engine(model, speakerModel);
      if (engine.embedder) engine.embedder.consume = onEmbedding;
      return engine;
    };
    return {
      ...traits,
      push: (samples) => borrow().push(samples),
      flush() {
        const used = borrow();
        const frames = used.flush();
        engine = undefined;
        if (idle.length < MAX_IDLE_ENGINES) idle.push(used);
        return frames;
      },
    };
  };
}

function timing({ layers, framesPerStep, smoothing }: StoredModel<'overlap'>): { lookAhead: number; memory: number } {
  const stepSamples = framesPerStep * HOP;
  const networkReach = (side: 'past' | 'future') =>
    layers.reduce((sum, layer) => sum + reach(layer)[side], 0) * stepSamples;
  const smoothingReach = ((smoothing - 1) / 2) * SCORE_SAMPLES;
  // Features come in groups of two scores' length, so a frame may wait for the next one's audio.
  return {
    lookAhead: (FEATURE_LOOK_AHEAD + networkReach('future') + smoothingReach + SCORE_SAMPLES) / SAMPLE_RATE,
    memory: (FEATURE_MEMORY + networkReach('past') + smoothingReach + stepSamples) / SAMPLE_RATE,
  };
}
