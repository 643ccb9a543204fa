// The sentences in which the report concludes something.
import { greatest } from 'd3-array';
import { lengthOf } from '../timeline/spans.ts';
import type { OverlapResult } from '../timeline/types.ts';
import { isClearlyAbove, Ratio, rateOf, widest } from './interval.ts';
import type { Person } from './people.ts';
import { ratesOf, shareInterval } from './statistics.ts';
import type { Subject } from './study.ts';
import { formatInterval } from './wording.ts';

/** One factor is the cause when it makes up this much of the difference, on a log scale. */
const MOST = 2 / 3;

/** More overlaps, or longer ones? A share is a rate times a mean length, so a ratio of shares splits in two. */
export function explainLeader(subjects: readonly Subject[], noun: string): string | undefined {
  const leader = greatest(subjects, (subject) => subject.share);
  if (!leader?.meanLength || subjects.length < 2) return undefined;
  const others = subjects.filter((subject) => subject !== leader);
  const [own, rest] = [leader.results, others.flatMap(({ results }) => results)].map(estimatesOf);
  const restName = others.length === 1 ? others[0].name : `the other ${noun}s`;
  if (rest.share === 0) return `Only ${leader.name} has any overlap.`;
  if (!isClearlyAbove(own.interval, rest.interval)) {
    const [ownRange, restRange] = [own, rest].map(formatInterval);
    return `No clear difference. The 95% intervals of ${leader.name} (${ownRange}) and of ${restName} (${restRange}) overlap.`;
  }

  const shareRatio = own.share / rest.share;
  const rateRatio = own.rate.value / rest.rate.value;
  const isMore = isClearlyAbove(own.rate, rest.rate);
  const isLonger = isClearlyAbove(own.length, rest.length);
  const fromRate = Math.log(rateRatio) / Math.log(shareRatio);
  const [answer, isClear] =
    fromRate >= MOST
      ? ['Mostly more overlaps', isMore]
      : fromRate <= 1 - MOST
        ? ['Mostly longer overlaps', isLonger]
        : ['Both', isMore && isLonger];
  if (!isClear) return `${leader.name} has more overlap than ${restName}, but these overlaps are too few to say why.`;
  return (
    `${answer}. ${leader.name} has ${times(shareRatio)} the overlap of ${restName}: ` +
    `its overlaps come ${times(rateRatio)} as often and last ${times(shareRatio / rateRatio)} as long.`
  );
}

function estimatesOf(results: readonly OverlapResult[]) {
  const [rate, length] = [new Ratio(), new Ratio()];
  for (const { segments, speechSeconds } of results) {
    rate.add(segments.length, speechSeconds);
    for (const segment of segments) length.add(lengthOf(segment), 1);
  }
  const { share } = ratesOf(results);
  return { share, interval: shareInterval(results), rate: rateOf(rate), length: widest(length.interval) };
}

const times = (ratio: number): string => `${ratio.toFixed(ratio < 10 ? 2 : 0)}×`;

/** Who interrupts the most, if that is clear of everybody else. */
export function explainPeople(people: readonly Person[]): string | undefined {
  const leader = greatest(people, ({ made }) => made.value);
  const others = people.filter((person) => person !== leader);
  const rival = greatest(others, ({ made }) => made.high);
  if (!leader || !rival) return undefined;
  if (leader.made.value === 0) return 'Nobody takes the floor by interrupting.';
  const [first, second] = [leader, rival].map(({ name, recording }) => (recording ? `${name} in ${recording}` : name));
  if (!isClearlyAbove(leader.made, rival.made)) {
    return `Nobody clearly interrupts the most. The 95% intervals of ${first} and ${second} overlap.`;
  }
  return `${first} interrupts the most: ${leader.made.value.toFixed(2)} times per minute of talk.`;
}
