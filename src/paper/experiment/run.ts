// Section 4.1 of the paper, on any corpus with a folder per speaker.
import { mapOnCores } from '../../batch/cores.ts';
import type { SpeakerFolder } from '../../batch/find/speakers.ts';
import { loadMethod } from '../../detect/methods.ts';
import { InputError } from '../../errors.ts';
import { Random } from '../../random.ts';
import type { FailedRecording } from '../../timeline/types.ts';
import { isCnmfMethod } from '../cnmf/enrolment.ts';
import { enrollFolders } from '../enrolment/folders.ts';
import { startEnrolment } from '../enrolment/settings.ts';
import type { Design } from './design.ts';
import { type ExperimentResult, summarizeTrials } from './results.ts';
import { runTrial, type Scores, type TrialTask } from './task.ts';

/** About the share of the time that enrolment takes. */
const ENROLMENT_SHARE = 0.12;

export interface ExperimentOptions {
  /** For `neural`. */
  model?: string;
  jobs?: number;
  onProgress?(fraction: number): void;
  /** Called once for each recording that cannot be used. The experiment goes on without it. */
  onFailure(failure: FailedRecording): void;
}

/** Each speaker's recordings in two random halves, so that no trial holds an utterance that was enrolled. */
export function splitSpeakers(
  speakers: readonly SpeakerFolder[],
  seed: number,
): Record<'enrolled' | 'tried', SpeakerFolder[]> {
  const random = new Random(seed);
  const shuffled = speakers.map(({ name, recordings }) => ({ name, recordings: random.shuffled(recordings) }));
  return {
    enrolled: shuffled.map(({ name, recordings }) => ({
      name,
      recordings: recordings.slice(0, recordings.length >> 1),
    })),
    tried: shuffled.map(({ name, recordings }) => ({ name, recordings: recordings.slice(recordings.length >> 1) })),
  };
}

/** Needs two speakers or more, and for CNMF two recordings of each. */
export async function runExperiment(
  speakers: readonly SpeakerFolder[],
  design: Design,
  { model, jobs, onProgress, onFailure }: ExperimentOptions,
): Promise<ExperimentResult> {
  // A model that cannot be read is known before the work.
  if (model !== undefined) await loadMethod({ model });
  const failed = new Set<string>();
  const failOnce = (failure: FailedRecording) => {
    if (!failed.has(failure.file)) onFailure(failure);
    failed.add(failure.file);
  };

  const { enrolled, tried } = splitSpeakers(speakers, design.seed);
  const before = design.methods.some(isCnmfMethod) ? ENROLMENT_SHARE : 0;
  const options = {
    jobs,
    maxSeconds: design.enrollSeconds,
    onFailure: failOnce,
    onProgress: (done: number) => onProgress?.(before * done),
  };
  const enrolment =
    before > 0 ? await enrollFolders(await startEnrolment(undefined, {}), enrolled, options) : undefined;
  const unlearned = enrolment && enrolled.find(({ name }) => !enrolment.voices.some((voice) => voice.name === name));
  if (unlearned) throw new InputError(unlearned.name, 'this speaker has no speech for CNMF to learn from');

  const random = new Random(design.seed, 1);
  const targets = random.shuffled(tried);
  const tasks = Array.from({ length: design.trials }, (_, index): TrialTask => {
    const target = targets[index % targets.length];
    return {
      index,
      talkers: [target, random.pick(tried.filter((other) => other !== target))],
      design,
      enrolment,
      model,
    };
  });
  const trials: (readonly Scores[])[] = [];
  for await (const { scores, failures } of mapOnCores(tasks, { name: 'runTrial', work: runTrial }, { jobs })) {
    failures.forEach(failOnce);
    trials.push(scores);
    onProgress?.(before + ((1 - before) * trials.length) / tasks.length);
  }
  return summarizeTrials(design, speakers.length, trials);
}
