// What applies to all the recordings.
import { computed, effect, signal } from '@preact/signals';
import type { ChannelMode } from '../../../src/defaults.ts';
import { DEFAULT_METHOD, type MethodName } from '../../../src/detect/methods.ts';
import { isCnmfMethod } from '../../../src/paper/cnmf/enrolment.ts';
import type { ImageKind } from '../../../src/report/plot/time-frequency.ts';
import type { Detection } from '../worker/hear.ts';

const SETTLE_MILLISECONDS = 200;

export const method = signal<MethodName>(DEFAULT_METHOD);
export const channels = signal<ChannelMode>('auto');
export const bases = signal<File>();
export const pictureKind = signal<ImageKind>('spectrogram');

/** By method, since each has its own scale. A method that is absent has its default. */
export const thresholds = signal<Readonly<Record<string, number | undefined>>>({});
/** The same once the slider rests. Recordings out of view follow these, so that dragging stays smooth. */
export const settledThresholds = signal(thresholds.value);

export function setThreshold(value: number | undefined): void {
  thresholds.value = { ...thresholds.value, [method.value]: value };
}

export function settleThresholds(): void {
  settledThresholds.value = thresholds.value;
}

effect(() => {
  void thresholds.value;
  const timer = setTimeout(settleThresholds, SETTLE_MILLISECONDS);
  return () => clearTimeout(timer);
});

export const canFindSpeakers = computed(() => method.value === DEFAULT_METHOD);
export const needsBases = computed(() => isCnmfMethod(method.value));

/** Undefined while the method waits for its bases. */
export const detection = computed((): Detection | undefined => {
  const chosen = { method: method.value, channels: channels.value };
  return needsBases.value ? bases.value && { ...chosen, bases: bases.value } : chosen;
});
