import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isFolder } from '../../batch/find/inputs.ts';
import { LabelFinder, type Labels, SCORED_TIME, turnLabels } from '../../batch/label-finder.ts';
import { InputError } from '../../errors.ts';
import type { Reference } from '../../evaluation/metrics.ts';
import { overlapOfLabels } from '../../labels/labels.ts';
import { someNames, stemOf } from '../../labels/names.ts';
import { withFile } from '../../system-errors.ts';
import { latestEnd } from '../../timeline/spans.ts';
import type { Span, Turn } from '../../timeline/types.ts';
import { warn } from '../failure.ts';
import type { EvalFlags } from './flags.ts';

export interface FoundReference extends Reference {
  file: string;
  uem?: string;
  /** Where the last label ends, in seconds. */
  end: number;
}

/** The truth about each recording: its labels, and the time to score. */
export class References {
  readonly recordings: readonly string[];
  readonly #flags: EvalFlags;
  readonly #labels: LabelFinder<Turn>;
  readonly #scored: LabelFinder<Span>;
  readonly #listed: Map<string, Labels<Turn>> | undefined;

  /** Without any audio, the recordings are those that the reference lists. */
  constructor(audio: readonly string[], flags: EvalFlags) {
    const { reference, uem, tiers } = flags;
    this.#flags = flags;
    this.#labels = new LabelFinder(turnLabels({ tiers }), audio, reference);
    if (audio.length === 0 && reference !== undefined) {
      const nameOf = ({ file, name }: Labels<Turn>) => (isFolder(reference) ? join(dirname(file), name) : name);
      this.#listed = new Map(this.#labels.all().map((labels) => [nameOf(labels), labels]));
      if (this.#listed.size === 0) throw new InputError(reference, 'no label files in this folder');
    }
    this.recordings = this.#listed ? [...this.#listed.keys()] : audio;
    this.#scored = new LabelFinder(SCORED_TIME, this.recordings, uem);
  }

  of(recording: string): FoundReference {
    const { file, entries } = this.#listed?.get(recording) ?? this.#labelsOfAudio(recording);
    const uem =
      this.#scored.find(recording, dirname(file)) ?? (this.#listed ? undefined : this.#scored.find(recording));
    if (entries.length === 0) warn(`${file}: no labels, so ${recording} is scored as having no overlap`);
    if (!uem && this.#flags.uem !== undefined) throw new InputError(recording, `not listed in ${this.#flags.uem}`);
    return { file, uem: uem?.file, overlap: overlapOfLabels(entries), scored: uem?.entries, end: latestEnd(entries) };
  }

  #labelsOfAudio(recording: string): Labels<Turn> {
    withFile(recording, () => statSync(recording));
    const found = this.#labels.find(recording);
    if (found) return found;
    const { reference } = this.#flags;
    const stem = stemOf(recording);
    if (reference === undefined) {
      throw new InputError(
        recording,
        `no reference beside it (${stem}.rttm, .TextGrid or .txt); name one with --reference`,
      );
    }
    if (isFolder(reference)) throw new InputError(recording, `no reference named "${stem}" in ${reference}`);
    const listed = this.#labels.all();
    const names = someNames(listed.map(({ name }) => name));
    if (this.recordings.length > 1 || listed.length > 1) {
      throw new InputError(recording, `no reference named "${stem}" in ${reference}, which has ${names}`);
    }
    // One recording and the labels of one recording were named together, so they belong together.
    if (/\.rttm$/i.test(reference)) warn(`${recording}: scored against ${names}, the only name in ${reference}`);
    return listed[0];
  }
}
