import { batch, computed, effect, signal } from '@preact/signals';
import type { ChannelMode } from '../../../src/defaults.ts';
import type { MethodName } from '../../../src/detect/methods.ts';
import { DEFAULT_METHOD } from '../../../src/detect/methods.ts';
import { isCnmfMethod } from '../../../src/paper/cnmf/enrolment.ts';
import type { ImageKind } from '../../../src/report/plot/time-frequency.ts';
import type { Detection } from '../worker/hear.ts';

const SETTLE_MILLISECONDS = 200;

export const method = signal<MethodName>(DEFAULT_METHOD);
export const channels = signal<ChannelMode>('auto');
export const bases = signal<File>();
export const pictureKind = signal<ImageKind>('spectrogram');

/** Undefined for the method's own. */
export const threshold = signal<number>();
/** The threshold once the slider rests. Recordings out of view follow this one, so that dragging stays smooth. */
export const settledThreshold = signal<number>();

export function settleThreshold(): void {
  settledThreshold.value = threshold.value;
}

effect(() => {
  void threshold.value;
  const timer = setTimeout(settleThreshold, SETTLE_MILLISECONDS);
  return () => clearTimeout(timer);
});

export const needsBases = computed(() => isCnmfMethod(method.value));

/** Undefined while the method waits for its bases. */
export const detection = computed((): Detection | undefined => {
  const chosen = { method: method.value, channels: channels.value };
  return needsBases.value ? bases.value && { ...chosen, bases: bases.value } : chosen;
});

/** Each method has its own scale, so a threshold does not carry over. */
export function chooseMethod(name: MethodName): void {
  batch(() => {
    method.value = name;
    threshold.value = settledThreshold.value = undefined;
  });
}
