// The peer as a process, at its fastest: windows that do not overlap, and no work on the audio but reading it.
// Usage: node main.js MODEL [FILE], with 16 kHz mono 16-bit WAV in the file or raw on standard input.
import { createReadStream } from 'node:fs';
import { FRAME_SAMPLES, loadPeer, PEER_RATE, WINDOW_SAMPLES } from './session.ts';

/** Of 1, 2, 4, 8 and 16 windows a call, 2 and 4 are the fastest, and 2 takes less memory. */
const BATCH_SAMPLES = 2 * WINDOW_SAMPLES;

const [model, file] = process.argv.slice(2);
const scoreWindows = await loadPeer(model);
const pcm = new Int16Array(BATCH_SAMPLES);
const bytes = Buffer.from(pcm.buffer);
const samples = new Float32Array(BATCH_SAMPLES);
let filled = 0;
let overlappedFrames = 0;

async function scoreBatch(): Promise<void> {
  bytes.fill(0, filled);
  for (let i = 0; i < BATCH_SAMPLES; i++) samples[i] = pcm[i] / 32768;
  const windows = Math.ceil(filled / 2 / WINDOW_SAMPLES);
  const { overlap } = await scoreWindows(samples.subarray(0, windows * WINDOW_SAMPLES));
  for (const score of overlap) if (score >= 0.5) overlappedFrames++;
  filled = 0;
}

// A WAV's header passes as a few milliseconds of noise, which does not change the timing.
for await (const chunk of file ? createReadStream(file, { highWaterMark: bytes.length }) : process.stdin) {
  for (let read = 0; read < chunk.length; ) {
    const copied = chunk.copy(bytes, filled, read);
    read += copied;
    filled += copied;
    if (filled === bytes.length) await scoreBatch();
  }
}
if (filled > 0) await scoreBatch();
console.log(`${((overlappedFrames * FRAME_SAMPLES) / PEER_RATE).toFixed(1)} s of overlap`);
