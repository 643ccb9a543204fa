// Takes recordings through the detector, a few at a time. Workers that are to spare share a long recording.
import { batch, effect, signal, untracked } from '@preact/signals';
import { proxy } from 'comlink';
import { mean } from 'd3-array';
import { messageOf } from '../../../src/errors.ts';
import { Engine } from '../worker/engine.ts';
import type { Detection, Hearing, Pass } from '../worker/hear.ts';
import { type Outcome, type Recording, selected } from './recording.ts';
import { recordings } from './recordings.ts';

const MAX_ENGINES = 4;

interface Job {
  readonly recording: Recording;
  readonly settings: Detection;
  readonly engines: Engine[];
}

const idle = signal(Array.from({ length: Math.min(MAX_ENGINES, navigator.hardwareConcurrency) }, () => new Engine()));
const jobs = new Map<Recording, Job>();

const isCurrent = (job: Job): boolean => jobs.get(job.recording) === job;

/** From now on, the workers do whatever the recordings wait for, and drop what is no longer wanted. */
export function runQueue(): void {
  effect(() => {
    const pending = recordings.value.filter((recording) => recording.isPending.value);
    const wanted = new Map(pending.map((recording) => [recording, recording.settings.value]));
    void idle.value;
    untracked(() => {
      for (const job of jobs.values()) if (wanted.get(job.recording) !== job.settings) end(job, { isAborted: true });
      // The recording in view goes first.
      const waiting = pending
        .filter((recording) => !jobs.has(recording))
        .sort((a, b) => Number(b === selected.value) - Number(a === selected.value));
      const share = Math.max(1, Math.floor(idle.value.length / waiting.length));
      for (const recording of waiting.slice(0, idle.value.length)) {
        const settings = wanted.get(recording);
        if (!settings) return;
        const engines = idle.value.slice(0, share);
        idle.value = idle.value.slice(share);
        void run({ recording, settings, engines });
      }
    });
  });
}

function end(job: Job, { isAborted }: { isAborted: boolean }): void {
  if (isAborted) for (const engine of job.engines) engine.stop();
  jobs.delete(job.recording);
  job.recording.progress.value = undefined;
  // At the front, since these have started and loaded the detector.
  idle.value = [...job.engines, ...idle.value];
}

async function run(job: Job): Promise<void> {
  const { recording, settings } = job;
  jobs.set(recording, job);
  recording.progress.value = {};
  const outcome = await hear(job).then(
    (hearing): Outcome => ({ state: 'heard', hearing }),
    (error) => failureOf(error, recording.files),
  );
  if (!isCurrent(job)) return;
  batch(() => {
    // When one piece fails, the others are still being heard.
    end(job, { isAborted: outcome.state === 'failed' && job.engines.length > 1 });
    recording.keep(settings, outcome);
  });
}

async function hear(job: Job): Promise<Hearing> {
  const { recording, settings, engines } = job;
  const passes = settings.speakers && recording.voicePass ? [recording.voicePass] : await listen(job);
  if (!isCurrent(job)) throw new Error('stopped');
  return engines[0].run((tasks) => tasks.finish(passes, settings));
}

async function listen(job: Job): Promise<Pass[]> {
  const { recording, settings, engines } = job;
  const { files } = recording;
  const pieces = engines.length > 1 ? await engines[0].run((tasks) => tasks.plan(files, settings, engines.length)) : [];
  if (!isCurrent(job)) return [];
  idle.value = [...idle.value, ...engines.splice(Math.max(1, pieces.length))];
  const done = pieces.map((): number | undefined => 0);
  const passes = await Promise.all(
    (pieces.length > 0 ? pieces : [undefined]).map((piece, index) => {
      const onProgress = proxy((share?: number) => {
        done[index] = share;
        if (isCurrent(job)) recording.progress.value = { done: mean(done) };
      });
      return engines[index % engines.length].runInTurn(
        () => isCurrent(job),
        (tasks) => tasks.listen(files, settings, piece, onProgress),
      );
    }),
  );
  return passes.filter((pass) => pass !== undefined);
}

function failureOf(error: unknown, files: readonly File[]): Outcome {
  const message = messageOf(error);
  const isUnreadable = files.some(({ name }) => message.startsWith(`${name}: `));
  // A lone file's error shows under its name.
  return {
    state: 'failed',
    error: files.length > 1 ? message : message.replace(`${files[0].name}: `, ''),
    isUnreadable,
  };
}
