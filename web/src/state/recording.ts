// One recording, and all that is attached to it. Nothing else keeps state about a recording.
import { computed, signal } from '@preact/signals';
import { summarize } from '../../../src/detect/summarize.ts';
import { groupByKey } from '../../../src/groups.ts';
import { personColour } from '../../../src/report/charts/colours.ts';
import type { Sound } from '../../../src/report/sound.ts';
import { renameSpeakers } from '../../../src/timeline/talk-over.ts';
import type { OverlapResult, OverlapType, Span, Turn } from '../../../src/timeline/types.ts';
import type { Detection, Hearing, Pass } from '../worker/hear.ts';
import { carryNames, type Names, speakersIn } from './names.ts';
import { canFindSpeakers, detection, settledThresholds, thresholds } from './settings.ts';

const FIRST_VIEW_SECONDS = 60;

export type Outcome = { state: 'failed'; error: string; isUnreadable: boolean } | { state: 'heard'; hearing: Hearing };
export type Status = Outcome | { state: 'waiting' | 'cancelled' } | { state: 'listening'; done?: number };

/** What one label file says about one recording. */
export interface Labels {
  readonly path: string;
  /** The recording's name in that file. */
  readonly id: string;
  readonly turns: readonly Turn[];
}

export interface Person {
  readonly name: string;
  /** What the detector or the labels call them: several names after a merge. */
  readonly parts: readonly string[];
  readonly colour: string;
}

/** Without `over`, the overlaps that `speaker` has any part in. */
export interface Filter {
  readonly speaker?: string;
  readonly over?: string;
  readonly type?: OverlapType;
}

/** The recording in view. */
export const selected = signal<Recording>();

const isSameDetector = (a: Detection, b?: Detection) =>
  a.method === b?.method && a.channels === b?.channels && a.bases === b?.bases;

export class Recording {
  /** Several are one track per person. */
  readonly files: readonly File[];
  /** With the folders that it was dropped in. */
  readonly path: string;
  /** Its path, made unlike any other recording's. */
  readonly name: string;

  readonly labels = signal<Labels>();
  /** How many people to find by their voices. */
  readonly speakers = signal<number | 'auto'>();
  /** Set while a worker listens. */
  readonly progress = signal<{ done?: number }>();
  /** Where the user is in it. */
  readonly place = {
    view: signal({ start: 0, length: FIRST_VIEW_SECONDS }),
    playhead: signal(0),
    /** The overlap that was picked, as a time, so that it outlasts a change of threshold. */
    chosen: signal<Span>(),
    filter: signal<Filter>({}),
  };

  readonly #isCancelled = signal(false);
  /** What each setting gave, so that going back to one takes no time. */
  readonly #outcomes = signal<readonly (Outcome & { settings: Detection })[]>([]);
  /** Names belong to the labels or the hearing whose people they name. The latest come last. */
  readonly #namings = signal<readonly { source?: Labels | Hearing; turns: readonly Turn[]; names: Names }[]>([]);

  constructor(files: readonly File[], path: string, name = path) {
    this.files = files;
    this.path = path;
    this.name = name;
  }

  /** How it is to be heard. */
  readonly settings = computed((): Detection | undefined => {
    const speakers = canFindSpeakers.value ? this.speakers.value : undefined;
    return detection.value && { ...detection.value, speakers };
  });

  readonly #outcome = computed(() => {
    const wanted = this.settings.value;
    return this.#outcomes.value.find(
      ({ settings }) => isSameDetector(settings, wanted) && settings.speakers === wanted?.speakers,
    );
  });

  readonly status = computed((): Status => {
    if (this.#outcome.value) return this.#outcome.value;
    if (this.#isCancelled.value) return { state: 'cancelled' };
    return this.progress.value ? { state: 'listening', ...this.progress.value } : { state: 'waiting' };
  });

  readonly isPending = computed(() => !this.#outcome.value && !this.#isCancelled.value);

  /** While speakers are being found, what was heard before stays on screen. */
  readonly #shown = computed(() =>
    [...this.#outcomes.value, this.#outcome.value]
      .filter((outcome) => outcome?.state === 'heard')
      .findLast(({ settings }) => isSameDetector(settings, detection.value)),
  );

  readonly hearing = computed(() => this.#shown.value?.hearing);

  readonly sound = computed((): Sound => ({ files: this.files, tracks: this.hearing.value?.analysis.tracks }));

  readonly #threshold = computed(
    () => (selected.value === this ? thresholds : settledThresholds).value[this.hearing.value?.analysis.method ?? ''],
  );

  readonly #unnamed = computed(() => {
    const analysis = this.hearing.value?.analysis;
    const options = { threshold: this.#threshold.value, diarization: this.labels.value?.turns };
    return analysis && summarize({ ...analysis, file: this.name }, options);
  });

  readonly #source = computed(() => this.labels.value ?? this.hearing.value);

  /** Labels have names of their own, so only a new hearing takes over those given before. */
  readonly names = computed((): Names => {
    const own = this.#namings.value.find(({ source }) => source === this.#source.value);
    const last = this.#namings.value.at(-1);
    if (own || !last || this.labels.value) return own?.names ?? new Map();
    return carryNames(last.names, last.turns, this.#unnamed.value?.turns ?? []);
  });

  readonly result = computed((): OverlapResult | undefined => {
    const [unnamed, names] = [this.#unnamed.value, this.names.value];
    return unnamed && names.size > 0 ? renameSpeakers(unnamed, names) : unnamed;
  });

  /** Channels come in their own order, and others as they first speak. */
  readonly people = computed((): Person[] => {
    const channels = this.labels.value ? [] : (this.hearing.value?.analysis.talkers?.names ?? []);
    const found = this.#unnamed.value ? speakersIn(this.#unnamed.value) : [];
    found.sort((a, b) => channels.indexOf(a) - channels.indexOf(b));
    const byName = groupByKey(found.map((speaker) => [this.names.value.get(speaker) ?? speaker, speaker]));
    return [...byName].map(([name, parts]) => ({ name, parts, colour: personColour(found.indexOf(parts[0])) }));
  });

  /** What was heard for an earlier search for speakers, so that another count needs no listening. */
  get voicePass(): Pass | undefined {
    const { hearing, settings } = this.#shown.value ?? {};
    return hearing && settings?.speakers ? { scores: hearing.scores, peaks: hearing.peaks } : undefined;
  }

  setNames(names: Names): void {
    const source = this.#source.value;
    const others = this.#namings.value.filter((naming) => naming.source !== source);
    this.#namings.value = [...others, { source, turns: this.#unnamed.value?.turns ?? [], names }];
  }

  keep(settings: Detection, outcome: Outcome): void {
    this.#outcomes.value = [...this.#outcomes.value, { ...outcome, settings }];
  }

  /** Cancelling a search for speakers goes back to what is on screen. */
  cancel(): void {
    if (!this.isPending.value) return;
    if (this.#shown.value) this.speakers.value = this.#shown.value.settings.speakers;
    else this.#isCancelled.value = true;
  }

  /** Listens, if need be again, for this many people. */
  listen(speakers: Detection['speakers']): void {
    this.speakers.value = speakers;
    this.#outcomes.value = this.#outcomes.value.filter(({ state }) => state === 'heard');
    this.#isCancelled.value = false;
  }
}
