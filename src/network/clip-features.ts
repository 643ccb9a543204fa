// For the trainer, which takes its features from the detector's own stage so that the two cannot drift apart.
import { Workspace } from '../kernels/workspace.ts';
import { BANDS, FeatureStream, HOP, PLANES } from './features.ts';

let clipExtractor: ((samples: Float32Array) => Int16Array) | undefined;

/** The features of a whole clip at 16 kHz, laid out [frame][BANDS][PLANES]. */
export function extractFeatures(samples: Float32Array): Int16Array {
  clipExtractor ??= createClipExtractor();
  return clipExtractor(samples);
}

function createClipExtractor(): (samples: Float32Array) => Int16Array {
  const workspace = new Workspace();
  let features = new Int16Array(0);
  let filled = 0;
  const stream = new FeatureStream(workspace, (frames, count) => {
    features.set(workspace.shorts(frames, count * BANDS * PLANES), filled);
    filled += count * BANDS * PLANES;
  });
  return (samples) => {
    features = new Int16Array(Math.ceil(samples.length / HOP) * BANDS * PLANES);
    filled = 0;
    stream.push(samples);
    stream.flush();
    return features;
  };
}
