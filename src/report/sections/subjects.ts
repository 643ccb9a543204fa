// What the sections' charts share.
import { OVERLAP_COLOUR, seriesColour } from '../charts/colours.ts';
import type { Row } from '../charts/rows.tsx';
import type { Recording, Subject } from '../study.ts';
import { formatWhole } from '../wording.ts';

/** More rows than this cannot be taken in at a glance. The tables hold the rest. */
export const MAX_CHART_ROWS = 24;
const LEADERS = 12;

export const byShare = (a: Subject, b: Subject): number => b.share - a.share;

/** All the subjects if a chart can hold them, or else those with the most overlap and a sentence that says so. */
export function chartable<Kind extends Subject>(subjects: readonly Kind[]): { shown: readonly Kind[]; remark: string } {
  if (subjects.length <= MAX_CHART_ROWS) return { shown: subjects, remark: '' };
  const remark = ` The ${LEADERS} with the most overlap, of ${formatWhole(subjects.length)}.`;
  return { shown: subjects.toSorted(byShare).slice(0, LEADERS), remark };
}

export const rowOf = ({
  name,
  group,
  groupIndex,
}: Pick<Recording, 'name' | 'group' | 'groupIndex'>): Omit<Row, 'text'> => ({
  label: name,
  note: group,
  colour: groupIndex === undefined ? OVERLAP_COLOUR : seriesColour(groupIndex),
});

export const percentTick = (share: number): string => `${Number((100 * share).toPrecision(6))}%`;
export const secondsTick = (seconds: number): string => `${seconds} s`;
