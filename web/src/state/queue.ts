// Takes recordings through the detector, a few at a time.
import { batch, effect, untracked } from '@preact/signals';
import { proxy } from 'comlink';
import { messageOf } from '../../../src/errors.ts';
import { Engine } from '../worker/engine.ts';
import type { Detection, Hearing } from '../worker/hear.ts';
import { Recording, recordings, type Status, selected } from './recordings.ts';
import { detection } from './settings.ts';

const MAX_ENGINES = 4;

// One core is left to the page.
const engineCount = Math.max(1, Math.min(MAX_ENGINES, navigator.hardwareConcurrency - 1));
const idle = Array.from({ length: engineCount }, () => new Engine());
const jobs = new Map<Recording, { engine: Engine }>();

export function addRecordings(files: readonly { file: File; name: string }[]): void {
  const taken = new Set(recordings.value.map(({ name }) => name));
  const added = files.map(({ file, name }) => {
    let unique = name;
    for (let copy = 2; taken.has(unique); copy++) unique = name.replace(/(\.[^./]*)?$/, ` (${copy})$1`);
    taken.add(unique);
    return new Recording(file, unique);
  });
  if (added.length === 0) return;
  batch(() => {
    recordings.value = [...recordings.value, ...added];
    selected.value = added[0];
  });
  startWaiting();
}

export function cancel(some: readonly Recording[]): void {
  reset(
    some.filter((recording) => recording.isPending),
    'cancelled',
  );
}

export const retry = (recording: Recording): void => reset([recording], 'waiting');

export function remove(recording: Recording): void {
  const index = recordings.value.indexOf(recording);
  batch(() => {
    recordings.value = recordings.value.toSpliced(index, 1);
    if (selected.value === recording) selected.value = recordings.value[index] ?? recordings.value.at(-1);
  });
  cancel([recording]);
}

effect(() => {
  void detection.value;
  untracked(() => reset(recordings.value, 'waiting'));
});

function reset(some: readonly Recording[], state: 'waiting' | 'cancelled'): void {
  batch(() => {
    for (const recording of some) {
      jobs.get(recording)?.engine.stop();
      release(recording);
      const hearing = state === 'waiting' && heardBefore(recording);
      recording.status.value = hearing ? { state: 'heard', hearing } : { state };
    }
  });
  startWaiting();
}

function heardBefore({ earlier }: Recording): Hearing | undefined {
  const { method, channels, bases } = detection.peek() ?? {};
  const isSame = (other: Detection) => other.method === method && other.channels === channels && other.bases === bases;
  return earlier.find(({ settings }) => isSame(settings))?.hearing;
}

function release(recording: Recording): void {
  const job = jobs.get(recording);
  if (job) idle.push(job.engine);
  jobs.delete(recording);
}

/** The recording in view goes first. */
function startWaiting(): void {
  const settings = detection.peek();
  if (!settings) return;
  for (const recording of [selected.peek(), ...recordings.peek()]) {
    const engine = recording?.status.peek().state === 'waiting' && idle.pop();
    if (engine) void listen(recording, engine, settings);
  }
}

async function listen(recording: Recording, engine: Engine, settings: Detection): Promise<void> {
  const job = { engine };
  const isCurrent = () => jobs.get(recording) === job;
  jobs.set(recording, job);
  recording.status.value = { state: 'listening' };
  const onProgress = proxy((done?: number) => {
    if (isCurrent()) recording.status.value = { state: 'listening', done };
  });
  const status = await engine
    .run((tasks) => tasks.hear(recording.file, settings, onProgress))
    .then(
      (hearing): Status => ({ state: 'heard', hearing }),
      (error): Status => ({ state: 'failed', error: messageOf(error).replace(`${recording.file.name}: `, '') }),
    );
  if (!isCurrent()) return;
  release(recording);
  if (status.state === 'heard') recording.earlier.push({ settings, hearing: status.hearing });
  recording.status.value = status;
  startWaiting();
}
