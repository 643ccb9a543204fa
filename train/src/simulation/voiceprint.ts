import { Workspace } from '../../../src/kernels/workspace.ts';
import { Embedder } from '../../../src/network/embeddings.ts';
import { FeatureStream } from '../../../src/network/features.ts';
import { readStoredModel } from '../../../src/network/model.ts';
import { addTo, newVector, unit } from '../../../src/speakers/vectors.ts';
import type { Sound } from './sound.ts';
import { RATE } from './timing.ts';

const HEARD_SAMPLES = 6 * RATE;

/** Makes a function that gives a voice's embedding by these weights, at unit length. */
export function createVoiceprinter(bytes: Uint8Array): (voice: Sound) => Float32Array {
  const workspace = new Workspace();
  const features = new FeatureStream(workspace, (frames, count) => embedder.add(frames, count));
  const embedder = new Embedder(
    workspace,
    readStoredModel({ name: 'weights', bytes }, 'speakers'),
    features.batchFrames,
  );
  return ({ samples }) => {
    const sum = newVector();
    embedder.consume = (block) => addTo(sum, block);
    features.push(Float32Array.from(samples.subarray(0, HEARD_SAMPLES), (sample) => sample / 2 ** 15));
    features.flush();
    embedder.flush();
    return unit(sum);
  };
}
