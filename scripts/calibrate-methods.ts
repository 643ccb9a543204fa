// Prints the calibration of each method that needs no enrolment, to be copied into its feature.
// Usage: tsx scripts/calibrate-methods.ts <folder with a sub-folder per speaker>
import { resample } from '../src/audio/resampler.ts';
import { findSpeakers } from '../src/batch/find/speakers.ts';
import { flatness } from '../src/paper/baselines/flatness.ts';
import { kurtosis } from '../src/paper/baselines/kurtosis.ts';
import { sapvr } from '../src/paper/baselines/sapvr.ts';
import { drawClip, drawTalk, mixClips, TRIAL_RATE } from '../src/paper/experiment/trials.ts';
import { linearPyknogram, logPyknogram } from '../src/paper/pyknogram/features.ts';
import { calibrate } from '../src/paper/windowed/calibration.ts';
import type { Feature } from '../src/paper/windowed/detector.ts';
import { SAMPLE_RATE } from '../src/paper/windowed/frames.ts';
import { WINDOW_SECONDS, WindowMeans } from '../src/paper/windowed/window-means.ts';
import { Random } from '../src/random.ts';

const WINDOWS = 500;

function featureOf(feature: Feature, clip: Float32Array): number[] {
  const windows = new WindowMeans(feature.measure());
  const means = [...windows.push(resample(clip, TRIAL_RATE, SAMPLE_RATE)), ...windows.flush()].find(Boolean);
  return means ? [feature.ofWindow(means)] : [];
}

const { speakers } = findSpeakers(process.argv[2]);
const random = new Random(0);
const singles: Float32Array[] = [];
for (const speaker of random.shuffled(speakers).slice(0, WINDOWS)) {
  const talk = await drawTalk(speaker, WINDOW_SECONDS, random);
  const count = Math.ceil(WINDOWS / speakers.length);
  singles.push(...Array.from({ length: count }, () => drawClip(talk, WINDOW_SECONDS, random)));
}
const partners = random.shuffled(singles);
const mixtures = await Promise.all(singles.map((clip, index) => mixClips(clip, partners[index], 0)));

for (const [name, feature] of Object.entries({ logPyknogram, linearPyknogram, kurtosis, flatness, sapvr })) {
  const [single, mixed] = [singles, mixtures].map((clips) => clips.flatMap((clip) => featureOf(feature, clip)));
  const { centre, spread } = calibrate(single, mixed);
  console.log(`${name}: { centre: ${centre.toPrecision(3)}, spread: ${spread.toPrecision(3)} }`);
}
