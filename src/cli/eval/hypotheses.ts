// Output that another system, or an earlier run of `detect`, left in files.
import { InputError } from '../../errors.ts';
import type { Hypothesis } from '../../evaluation/metrics.ts';
import { overlapOfLabels, readLabels } from '../../formats/labels.ts';
import { recordingIds } from '../../formats/names.ts';
import { formatCount } from '../../formats/numbers.ts';
import { readResults } from '../../formats/results.ts';
import { LabelFinder, type LabelKind } from '../../io/labels.ts';
import type { FailedRecording } from '../../timeline/types.ts';
import { warn } from '../failure.ts';
import { someNames } from './references.ts';

/** Label files do not say how long the recording is. */
export type StoredHypothesis = Omit<Hypothesis, 'duration'> & { duration?: number };

const STORED_OUTPUT: LabelKind<StoredHypothesis | FailedRecording> = {
  extensions: ['.rttm', '.json', '.jsonl', '.textgrid', '.txt'],
  read(text, file) {
    if (/^\s*[{[]/.test(text)) {
      const results = readResults(text, file);
      const ids = recordingIds(results.map((result) => result.file));
      return new Map(results.map((result, index) => [ids[index], [result]]));
    }
    return new Map(
      Array.from(readLabels(text, file), ([name, labels]) => [
        name,
        labels.length > 0 ? [{ segments: overlapOfLabels(labels) }] : [],
      ]),
    );
  },
};

/** The hypothesis of each recording. RTTM has no line for a recording without overlap, so an absent one has none. */
export function readHypotheses(
  source: string,
  recordings: readonly string[],
): Map<string, StoredHypothesis | FailedRecording> {
  const finder = new LabelFinder(STORED_OUTPUT, recordings, source);
  const found = recordings.map((recording) => finder.find(recording));
  const absent = recordings.filter((_, index) => !found[index]).map((name) => ({ name }));
  if (absent.length === recordings.length) {
    const listed = finder.all();
    if (listed.length === 0) throw new InputError(source, 'no label files in this folder');
    if (listed.some(({ entries }) => entries.length > 0)) {
      throw new InputError(source, `has ${someNames(listed)}, but not ${someNames(absent)}`);
    }
  }
  if (absent.length > 0) {
    warn(
      `${source}: lacks ${formatCount(absent.length, 'recording')}, scored as having no overlap: ${someNames(absent)}`,
    );
  }
  return new Map(recordings.map((recording, index) => [recording, found[index]?.entries[0] ?? { segments: [] }]));
}
