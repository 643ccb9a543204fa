// Everything that a report says, before any of it is drawn.
import { group } from 'd3-array';
import type { ConfidenceInterval } from '../evaluation/bootstrap.ts';
import { pathParts } from '../labels/names.ts';
import type { FailedRecording, OverlapResult } from '../timeline/types.ts';
import type { Grouping } from './grouping.ts';
import { type Figures, figuresOf, shareInterval } from './statistics.ts';

/** A recording or a group. */
export interface Subject extends Figures {
  readonly name: string;
  /** The index of its group, which picks its colour. */
  readonly groupIndex?: number;
}

export interface Recording extends Subject {
  readonly result: OverlapResult;
  readonly group?: string;
}

export interface Group extends Subject {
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
  readonly total: Figures;
  /** Each method and threshold that was used. */
  readonly settings: readonly string[];
  readonly notes: readonly Note[];
}

export function studyOf(outcomes: readonly (OverlapResult | FailedRecording)[], grouping?: Grouping): Study {
  const nameOf = namerFor(outcomes.map(({ file }) => file));
  const groupOf = ({ file }: OverlapResult) => grouping?.groups.get(file) || undefined;
  const succeeded = outcomes.filter((outcome) => 'segments' in outcome);
  const versions = [...group(succeeded, ({ file, duration }) => `${duration} ${file}`).values()];
  const results = versions.map((all) => all[all.length - 1]);

  const members = group(results, groupOf);
  const names = [...members.keys()].filter((name) => name !== undefined).sort(NATURAL_ORDER.compare);
  const groups = names.map((name, groupIndex) => {
    const own = members.get(name) ?? [];
    return { ...figuresOf(own), name, groupIndex, interval: shareInterval(own) };
  });
  const recordings = [...groups, undefined].flatMap((parent) =>
    (members.get(parent?.name) ?? []).map((result) => {
      const place = parent && { group: parent.name, groupIndex: parent.groupIndex };
      return { ...figuresOf([result]), name: nameOf(result.file), result, ...place };
    }),
  );

  const settings = [...new Set(results.map(describeSettings))];
  const read = new Set(results.map(({ file }) => file));
  const named = (some: readonly OverlapResult[]) => some.map(({ file }) => nameOf(file));
  const ungrouped = grouping ? (members.get(undefined) ?? []) : [];
  const notes = {
    [UNREADABLE]: outcomes.flatMap((outcome) =>
      'error' in outcome && !read.has(outcome.file)
        ? [`${nameOf(outcome.file)}: ${outcome.error.replace(`${outcome.file}: `, '')}`]
        : [],
    ),
    'No row in the manifest, so in no group': named(ungrouped.filter(({ file }) => !grouping?.groups.has(file))),
    [`No ${grouping?.column} in the manifest, so in no group`]: named(
      ungrouped.filter(({ file }) => grouping?.groups.has(file)),
    ),
    'In the manifest, but not among the recordings':
      grouping?.unusedRows.map(({ file, line }) => `${file || 'no file name'} (line ${line})`) ?? [],
    'Cut short, and counted as far as it goes': named(results.filter(({ truncated }) => truncated)),
    'Given more than once, and counted once, by the last result': named(
      versions.filter((all) => all.length > 1).map(([first]) => first),
    ),
    'Detected with different settings, so the figures may not compare': settings.length > 1 ? settings : [],
  };
  return {
    recordings,
    groups,
    column: grouping?.column,
    total: figuresOf(results),
    settings,
    notes: Object.entries(notes).flatMap(([heading, items]) => (items.length > 0 ? [{ heading, items }] : [])),
  };
}

export const UNREADABLE = 'Could not be read, and left out';

const describeSettings = ({ method, threshold }: OverlapResult): string =>
  Number.isFinite(threshold) ? `${method}, threshold ${threshold}` : method;

const NATURAL_ORDER = new Intl.Collator('en', { numeric: true });

/** Leaves out the folder that all the files share, which is long and may name the author's account. */
function namerFor(files: readonly string[]): (file: string) => string {
  const [first = [], ...others] = files.map((file) => pathParts(file).slice(0, -1));
  const differing = first.findIndex((part, depth) => others.some((folder) => folder[depth] !== part));
  const shared = differing < 0 ? first.length : differing;
  return (file) => pathParts(file).slice(shared).join('/');
}
