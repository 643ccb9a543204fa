// pyannote segmentation-3.0 under ONNX Runtime, on one thread.
import { createRequire } from 'node:module';
import type { Frames } from '../../src/timeline/frames.ts';

export const PEER_RATE = 16000;
export const WINDOW_SAMPLES = 10 * PEER_RATE;
export const FRAME_SAMPLES = 270;

/** Nobody, each of three speakers alone, then each pair of them. */
const CLASSES = 7;
const FIRST_PAIR = 4;

/** What is used of onnxruntime-node, whose own types are absent until `npm ci` has run in bench/. */
interface Runtime {
  Tensor: new (type: 'float32', data: Float32Array, shape: number[]) => unknown;
  InferenceSession: {
    create(
      model: string | Uint8Array,
      options: object,
    ): Promise<{ run(inputs: { x: unknown }): Promise<{ y: { data: Float32Array } }> }>;
  };
}

/** Takes whole windows, end to end, and gives the probabilities of their frames. */
export type ScoreWindows = (samples: Float32Array) => Promise<Frames>;

export async function loadPeer(model: string | Uint8Array): Promise<ScoreWindows> {
  process.env.ORT_DISABLE_TELEMETRY = '1';
  const { InferenceSession, Tensor }: Runtime = createRequire(import.meta.url)('onnxruntime-node');
  const session = await InferenceSession.create(model, { intraOpNumThreads: 1, interOpNumThreads: 1 });
  return async (samples) => {
    const x = new Tensor('float32', samples, [samples.length / WINDOW_SAMPLES, 1, WINDOW_SAMPLES]);
    const logProbabilities = (await session.run({ x })).y.data;
    const overlap = new Float32Array(logProbabilities.length / CLASSES);
    const speech = new Float32Array(overlap.length);
    for (let frame = 0; frame < overlap.length; frame++) {
      speech[frame] = 1 - Math.exp(logProbabilities[frame * CLASSES]);
      for (let pair = FIRST_PAIR; pair < CLASSES; pair++) {
        overlap[frame] += Math.exp(logProbabilities[frame * CLASSES + pair]);
      }
    }
    return { overlap, speech };
  };
}
