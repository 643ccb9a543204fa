// Everything that a report says, before any of it is drawn.
import { group } from 'd3-array';
import type { ConfidenceInterval } from '../evaluation/bootstrap.ts';
import { warningOf } from '../labels/format.ts';
import { pathParts } from '../labels/names.ts';
import { countTalkOver } from '../timeline/talk-over.ts';
import type { FailedRecording, OverlapResult } from '../timeline/types.ts';
import type { Grouping } from './grouping.ts';
import { type Rates, ratesOf, shareInterval } from './statistics.ts';
import { describeTracks, NATURAL_ORDER } from './wording.ts';

/** A recording or a group. */
export interface Subject extends Rates {
  readonly name: string;
  readonly results: readonly OverlapResult[];
  /** The index of its group, which picks its colour. */
  readonly groupIndex?: number;
}

export interface Recording extends Subject {
  readonly result: OverlapResult;
  readonly group?: string;
}

export interface Group extends Subject {
  readonly members: readonly Recording[];
  readonly interval: ConfidenceInterval;
}

/** Something that the reader should know about the inputs, and the ones that it concerns. */
export interface Note {
  readonly heading: string;
  readonly items: readonly string[];
}

export interface Study {
  /** Group by group. */
  readonly recordings: readonly Recording[];
  readonly groups: readonly Group[];
  /** The manifest's column that the groups come from. */
  readonly column?: string;
  readonly total: Subject;
  /** Each method and threshold that was used. */
  readonly settings: readonly string[];
  readonly notes: readonly Note[];
}

/** A recording's result, why it has none, or that the user stopped it. */
export type Outcome = OverlapResult | FailedRecording | { readonly file: string; readonly cancelled: true };

export function studyOf(outcomes: readonly Outcome[], grouping?: Grouping): Study {
  const nameOf = namerFor(outcomes.map(({ file }) => file));
  const groupOf = ({ file }: OverlapResult) => grouping?.groups.get(file) || undefined;
  const succeeded = outcomes.filter((outcome) => 'segments' in outcome);
  const versions = [...group(succeeded, ({ file, duration }) => `${duration} ${file}`).values()];
  const results = versions.map((all) => withTypes(all[all.length - 1]));

  const members = group(results, groupOf);
  const names = [...members.keys()].filter((name) => name !== undefined).sort(NATURAL_ORDER.compare);
  const recordingsIn = (group?: string, groupIndex?: number): Recording[] =>
    (members.get(group) ?? [])
      .map((result) => ({
        name: nameOf(result.file),
        result,
        results: [result],
        group,
        groupIndex,
        ...ratesOf([result]),
      }))
      .sort((a, b) => NATURAL_ORDER.compare(a.name, b.name));
  const groups = names.map((name, groupIndex): Group => {
    const own = members.get(name) ?? [];
    const figures = { ...ratesOf(own), interval: shareInterval(own) };
    return { name, groupIndex, results: own, members: recordingsIn(name, groupIndex), ...figures };
  });
  const recordings = [...groups.flatMap((group) => group.members), ...recordingsIn()];

  const settings = [...new Set(results.map(describeSettings))];
  const read = new Set(results.map(({ file }) => file));
  const named = (some: readonly OverlapResult[]) => some.map(({ file }) => nameOf(file));
  const remarks = (remarkOn: (result: OverlapResult) => string | undefined) =>
    results.filter(remarkOn).map((result) => `${nameOf(result.file)}: ${remarkOn(result)}`);
  const ungrouped = grouping ? (members.get(undefined) ?? []) : [];
  const notes = {
    [UNREADABLE]: outcomes.flatMap((outcome) =>
      'error' in outcome && !read.has(outcome.file)
        ? [`${nameOf(outcome.file)}: ${outcome.error.replace(`${outcome.file}: `, '')}`]
        : [],
    ),
    'Cancelled, and left out': outcomes.filter((outcome) => 'cancelled' in outcome).map(({ file }) => nameOf(file)),
    'No row in the manifest, so in no group': named(ungrouped.filter(({ file }) => !grouping?.groups.has(file))),
    [`No ${grouping?.column} in the manifest, so in no group`]: named(
      ungrouped.filter(({ file }) => grouping?.groups.has(file)),
    ),
    'In the manifest, but not among the recordings': grouping?.unusedRows ?? [],
    [NOT_WHOLE]: remarks(warningOf),
    [TRACKS]: remarks(describeTracks),
    'Given more than once, and counted once, by the last result': named(
      versions.filter((all) => all.length > 1).map(([first]) => first),
    ),
    'Detected with different settings, so the figures may not compare': settings.length > 1 ? settings : [],
  };
  return {
    recordings,
    groups,
    column: grouping?.column,
    total: { name: 'All recordings', results, ...ratesOf(results) },
    settings,
    notes: Object.entries(notes).flatMap(([heading, items]) => (items.length > 0 ? [{ heading, items }] : [])),
  };
}

export const UNREADABLE = 'Could not be read, and left out';
export const NOT_WHOLE = 'Not heard whole, and counted as far as it goes';
export const TRACKS = 'Heard from several tracks';

const describeSettings = ({ method, threshold }: OverlapResult): string =>
  Number.isFinite(threshold) ? `${method}, threshold ${threshold}` : method;

/** A stored result may have turns and no types. */
const withTypes = (result: OverlapResult): OverlapResult =>
  result.turns && result.talkOver?.some(({ types }) => !types)
    ? { ...result, ...countTalkOver(result.segments, result.turns) }
    : result;

/** Leaves out the folder that all the files share, which is long and may name the author's account. */
function namerFor(files: readonly string[]): (file: string) => string {
  const shared = pathParts(files[0] ?? '');
  for (const file of files) {
    const folders = pathParts(file).slice(0, -1);
    while (shared.some((part, depth) => folders[depth] !== part)) shared.pop();
  }
  return (file) => pathParts(file).slice(shared.length).join('/');
}
