// Output that another system, or an earlier run of `detect`, left in files.

import { openAudio } from '../../audio/open.ts';
import { LabelFinder, type LabelKind } from '../../batch/label-finder.ts';
import { refuseToOverwrite } from '../../batch/publish/guard.ts';
import { InputError } from '../../errors.ts';
import { overlapOfLabels, readLabels, speakerTurns } from '../../labels/labels.ts';
import { recordingIds, someNames } from '../../labels/names.ts';
import { formatCount } from '../../labels/numbers.ts';
import { readResults } from '../../labels/results.ts';
import { latestEnd } from '../../timeline/spans.ts';
import type { FailedRecording, OverlapResult, Span } from '../../timeline/types.ts';
import { warn } from '../failure.ts';
import { type FoundReference, failureIn } from './references.ts';

/** What there is to score in one recording. Label files give `overlap` in the place of `segments`. */
export type Scorable = Pick<OverlapResult, 'file' | 'duration'> &
  Partial<Pick<OverlapResult, 'start' | 'threshold' | 'segments' | 'speech' | 'turns' | 'scores'>> & {
    overlap?: readonly Span[];
  };

type StoredHypothesis = Partial<Scorable>;

const STORED_OUTPUT: LabelKind<StoredHypothesis | FailedRecording> = {
  extensions: ['.rttm', '.json', '.jsonl', '.textgrid', '.vtt', '.srt', '.txt'],
  read(text, file) {
    if (/^\s*[{[]/.test(text) && /"(overlapSeconds|error)"\s*:/.test(text)) {
      const results = readResults(text, file);
      const ids = recordingIds(results.map((result) => result.file));
      return new Map(results.map((result, index) => [ids[index], [result]]));
    }
    return new Map(
      Array.from(readLabels(text, file), ([name, labels]) => {
        const turns = speakerTurns(labels);
        const stored = { overlap: overlapOfLabels(labels), ...(turns.length > 0 && { turns }) };
        return [name, labels.length > 0 ? [stored] : []];
      }),
    );
  },
};

/** Without audio, a recording lasts until its last label. */
export async function* storedOutcomes(
  source: string,
  references: Map<string, FoundReference>,
  { hasAudio, out }: { hasAudio: boolean; out?: string },
): AsyncGenerator<Scorable | FailedRecording> {
  if (references.size === 0) return;
  for (const [file, stored] of readHypotheses(source, [...references.keys()], out)) {
    try {
      if ('error' in stored) throw new InputError(file, `${source} has no result for it: ${stored.error}`);
      const { end, scored = [] } = references.get(file) as FoundReference;
      const duration =
        stored.duration ??
        (hasAudio
          ? await durationOf(file)
          : Math.max(end, latestEnd([...scored, ...(stored.overlap ?? []), ...(stored.turns ?? [])])));
      yield { ...stored, file, duration };
    } catch (error) {
      yield failureIn(file, error);
    }
  }
}

async function durationOf(path: string): Promise<number> {
  const audio = await openAudio(path);
  let frames = 0;
  if (audio.duration === undefined) for await (const [samples] of audio.blocks()) frames += samples.length;
  else await audio.close();
  return audio.duration ?? frames / audio.sampleRate;
}

/** The hypothesis of each recording. RTTM has no line for a recording without overlap, so an absent one has none. */
function readHypotheses(
  source: string,
  recordings: readonly string[],
  out: string | undefined,
): Map<string, StoredHypothesis | FailedRecording> {
  const finder = new LabelFinder(STORED_OUTPUT, recordings, source);
  const found = recordings.map((recording) => finder.find(recording));
  if (out)
    refuseToOverwrite(
      [out],
      found.flatMap((labels) => labels?.file ?? []),
    );
  const absent = recordings.filter((_, index) => !found[index]);
  if (absent.length === recordings.length) {
    const listed = finder.all();
    if (listed.length === 0) throw new InputError(source, 'no label files in this folder');
    if (listed.some(({ entries }) => entries.length > 0)) {
      throw new InputError(source, `has ${someNames(listed.map(({ name }) => name))}, but not ${someNames(absent)}`);
    }
  }
  if (absent.length > 0) {
    warn(
      `${source}: lacks ${formatCount(absent.length, 'recording')}, scored as having no overlap: ${someNames(absent)}`,
    );
  }
  // In a diarization, all of an absent recording's speech is missed.
  const nothing = found.some((labels) => 'turns' in (labels?.entries[0] ?? {})) ? { turns: [] } : {};
  return new Map(recordings.map((recording, index) => [recording, found[index]?.entries[0] ?? nothing]));
}
