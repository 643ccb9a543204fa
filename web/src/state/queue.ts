// Takes recordings through the detector, a few at a time.
import { batch, effect, untracked } from '@preact/signals';
import { proxy } from 'comlink';
import { messageOf } from '../../../src/errors.ts';
import { Engine } from '../worker/engine.ts';
import type { Detection } from '../worker/hear.ts';
import { type Outcome, type Recording, selected } from './recording.ts';
import { recordings } from './recordings.ts';

const MAX_ENGINES = 4;

// One core is left to the page.
const engineCount = Math.max(1, Math.min(MAX_ENGINES, navigator.hardwareConcurrency - 1));
const idle = Array.from({ length: engineCount }, () => new Engine());
const jobs = new Map<Recording, { engine: Engine; settings: Detection }>();

/** From now on, the workers do whatever the recordings wait for, and drop what is no longer wanted. */
export function runQueue(): void {
  effect(() => {
    const pending = recordings.value.filter((recording) => recording.isPending.value);
    const wanted = new Map(pending.map((recording) => [recording, recording.settings.value]));
    untracked(() => {
      for (const [recording, { engine, settings }] of jobs) {
        if (wanted.get(recording) === settings) continue;
        engine.stop();
        release(recording, engine);
      }
      // The recording in view goes first.
      for (const recording of [selected.value, ...pending]) {
        const settings = recording && !jobs.has(recording) && wanted.get(recording);
        const engine = settings && idle.pop();
        if (engine) void listen(recording, engine, settings);
      }
    });
  });
}

function release(recording: Recording, engine: Engine): void {
  idle.push(engine);
  jobs.delete(recording);
  recording.progress.value = undefined;
}

async function listen(recording: Recording, engine: Engine, settings: Detection): Promise<void> {
  const job = { engine, settings };
  const isCurrent = () => jobs.get(recording) === job;
  jobs.set(recording, job);
  recording.progress.value = {};
  const onProgress = proxy((done?: number) => {
    if (isCurrent()) recording.progress.value = { done };
  });
  const { files } = recording;
  // The error of a lone file need not name it, since it shows under that name.
  const prefix = files.length === 1 ? `${files[0].name}: ` : '';
  const outcome = await engine
    .run((tasks) => tasks.hear(files, settings, onProgress))
    .then(
      (hearing): Outcome => ({ state: 'heard', hearing }),
      (error): Outcome => ({
        state: 'failed',
        error: messageOf(error).replace(prefix, ''),
        // The class is lost on the way from the worker.
        isUnreadable: error?.name === 'InputError' && files.some(({ name }) => error.message.startsWith(name)),
      }),
    );
  if (!isCurrent()) return;
  batch(() => {
    release(recording, engine);
    recording.keep(settings, outcome);
  });
}
