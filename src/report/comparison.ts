// Answers "more overlaps, or longer ones?" A share is a rate times a mean length, so a ratio of shares splits in two.
import { greatest, sum } from 'd3-array';
import type { Subject } from './study.ts';

/** Ratios closer to 1 than this are not worth explaining. */
const ALIKE = 1.1;
/** One factor is the cause when it makes up this much of the difference, on a log scale. */
const MOST = 2 / 3;

/** A sentence or two on how the subject with the most overlap differs from the others together. */
export function explainLeader(subjects: readonly Subject[], noun: string): string | undefined {
  const leader = greatest(subjects, (subject) => subject.share);
  if (!leader?.meanLength || subjects.length < 2) return undefined;
  const others = subjects.filter((subject) => subject !== leader);
  const total = (figure: 'speechSeconds' | 'overlapSeconds' | 'overlaps') => sum(others, (other) => other[figure]);
  if (total('overlapSeconds') === 0) return `Only ${leader.name} has any overlap.`;

  const rateRatio = leader.perMinute / ((60 * total('overlaps')) / total('speechSeconds'));
  const lengthRatio = leader.meanLength / (total('overlapSeconds') / total('overlaps'));
  const shareRatio = rateRatio * lengthRatio;
  const rest = others.length === 1 ? others[0].name : `the other ${noun}s`;
  const facts =
    `${leader.name} has ${times(shareRatio)} the overlap of ${rest}: ` +
    `its overlaps come ${times(rateRatio)} as often and last ${times(lengthRatio)} as long.`;
  if (shareRatio < ALIKE) return `There is little difference to explain. ${facts}`;
  const fromRate = Math.log(rateRatio) / Math.log(shareRatio);
  const answer = fromRate >= MOST ? 'Mostly more overlaps' : fromRate <= 1 - MOST ? 'Mostly longer overlaps' : 'Both';
  return `${answer}. ${facts}`;
}

const times = (ratio: number): string => `${ratio.toFixed(ratio < 10 ? 2 : 0)}×`;
