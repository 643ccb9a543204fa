import { resample } from '../../audio/resampler.ts';
import type { SpeakerFolder } from '../../batch/find/speakers.ts';
import { loadMethod } from '../../detect/methods.ts';
import { mean, rootMeanSquare } from '../../dsp/arrays.ts';
import { Random } from '../../random.ts';
import type { Frames } from '../../timeline/frames.ts';
import { joinFrames, SPEAKING } from '../../timeline/frames.ts';
import type { FailedRecording } from '../../timeline/types.ts';
import { CNMF_METHODS, type Enrolment, isCnmfMethod } from '../cnmf/enrolment.ts';
import { cnmfFeature, SpeakerEnergies } from '../cnmf/features.ts';
import { scoreWindows } from '../windowed/detector.ts';
import { SAMPLE_RATE } from '../windowed/frames.ts';
import { WindowMeans } from '../windowed/window-means.ts';
import { CONTROL, type Contender, conditionsOf, type Design } from './design.ts';
import { atTrialLoudness, drawClip, drawTalk, mixClips, type Talk, TRIAL_RATE } from './trials.ts';

export interface TrialTask {
  readonly index: number;
  readonly talkers: readonly [SpeakerFolder, SpeakerFolder];
  readonly design: Design;
  readonly enrolment?: Enrolment;
  /** For `neural`. */
  readonly model?: string;
}

export type Scores = Partial<Record<Contender, number>>;

export interface TrialOutcome {
  /** For each of the design's conditions. */
  readonly scores: readonly Scores[];
  readonly failures: readonly FailedRecording[];
}

type Judge = (clip: Float32Array) => Scores;

/** Scores one pair of talkers in every condition. The audio depends on the seed alone, and not on the methods. */
export async function runTrial(task: TrialTask): Promise<TrialOutcome> {
  const { index, talkers, design } = task;
  const conditions = conditionsOf(design);
  const longest = Math.max(...conditions.map(({ seconds }) => seconds));
  const talks: Talk[] = [];
  for (const [role, talker] of talkers.entries())
    talks.push(await drawTalk(talker, longest, new Random(design.seed, index, role)));

  const judges = await loadJudges(task);
  const scores: Scores[] = [];
  for (const { seconds, sir } of conditions) {
    // The same two clips meet at every SIR.
    const random = new Random(design.seed, index, 2, 1000 * seconds);
    const [target, interferer] = talks.map((talk) => drawClip(talk, seconds, random));
    const clip = sir === null ? atTrialLoudness(target) : await mixClips(target, interferer, sir);
    scores.push(Object.assign({}, ...judges.map((judge) => judge(clip))));
    // Lets this thread hand out tasks and hear Ctrl-C.
    await new Promise(setImmediate);
  }
  return { scores, failures: talks.flatMap(({ failures }) => failures) };
}

async function loadJudges({ design: { methods }, enrolment, model }: TrialTask): Promise<Judge[]> {
  const judges = enrolment ? [cnmfJudge(enrolment)] : [];
  for (const method of methods) {
    if (method === CONTROL) judges.push((clip) => ({ [CONTROL]: rootMeanSquare(clip) }));
    else if (!isCnmfMethod(method)) {
      const { createDetector } = await loadMethod({ method, model: method === 'neural' ? model : undefined });
      judges.push((clip) => {
        const detector = createDetector();
        const samples = resample(clip, TRIAL_RATE, detector.sampleRate);
        return { [method]: clipScore(joinFrames([detector.push(samples), detector.flush()])) };
      });
    }
  }
  return judges;
}

/** The detectors of the two CNMF methods, sharing the decomposition that takes most of the experiment's time. */
function cnmfJudge(enrolment: Enrolment): Judge {
  const speakers = new SpeakerEnergies(enrolment);
  const features = CNMF_METHODS.flatMap((method) => {
    const calibration = enrolment.calibrations[method];
    return calibration ? [{ method, feature: cnmfFeature(method, speakers, calibration) }] : [];
  });
  return (clip) => {
    const windows = new WindowMeans(features[0].feature.measure());
    const means = [...windows.push(resample(clip, TRIAL_RATE, SAMPLE_RATE)), ...windows.flush()];
    return Object.fromEntries(features.map(({ method, feature }) => [method, clipScore(scoreWindows(feature, means))]));
  };
}

/** The mean score of the frames with speech. */
function clipScore({ overlap, speech }: Frames): number {
  return mean(overlap.filter((_, frame) => speech[frame] >= SPEAKING)) || 0;
}
