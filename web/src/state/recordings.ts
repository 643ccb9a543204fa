import { computed, signal } from '@preact/signals';
import { summarize } from '../../../src/detect/summarize.ts';
import { groupByKey } from '../../../src/groups.ts';
import { stemOf } from '../../../src/labels/names.ts';
import type { OverlapResult } from '../../../src/timeline/types.ts';
import type { Detection, Hearing } from '../worker/hear.ts';
import { diarizationOf } from './attachments.ts';
import { settledThreshold, threshold } from './settings.ts';

export type Status =
  | { state: 'waiting' | 'cancelled' }
  | { state: 'listening'; done?: number }
  | { state: 'failed'; error: string }
  | { state: 'heard'; hearing: Hearing };

export class Recording {
  readonly file: File;
  /** Unlike any other recording's. */
  readonly name: string;
  /** What each setting gave, so that going back to one takes no time. */
  readonly earlier: { settings: Detection; hearing: Hearing }[] = [];
  readonly status = signal<Status>({ state: 'waiting' });
  readonly hearing = computed(() => (this.status.value.state === 'heard' ? this.status.value.hearing : undefined));
  readonly #threshold = computed(() => (selected.value === this ? threshold : settledThreshold).value);
  readonly #diarization = computed(() => diarizationOf(this.name, byStem.value.get(stemOf(this.name))?.length !== 1));
  readonly result = computed((): OverlapResult | undefined => {
    const analysis = this.hearing.value?.analysis;
    if (!analysis) return undefined;
    const options = { threshold: this.#threshold.value, diarization: this.#diarization.value };
    return summarize({ ...analysis, file: this.name }, options);
  });

  constructor(file: File, name: string) {
    this.file = file;
    this.name = name;
  }

  get isPending(): boolean {
    return this.status.value.state === 'waiting' || this.status.value.state === 'listening';
  }
}

export const recordings = signal<readonly Recording[]>([]);
export const selected = signal<Recording>();

const byStem = computed(() => groupByKey(recordings.value.map(({ name }) => [stemOf(name), name])));
