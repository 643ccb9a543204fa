import { formatPercent } from '../../labels/numbers.ts';
import { type Column, round, TableCard } from '../cards.tsx';
import { Steps } from '../charts/rows.tsx';
import { courseOf, lengthQuantiles } from '../statistics.ts';
import type { Recording, Study, Subject } from '../study.ts';
import { formatDuration, formatInterval, formatLength, formatWhole } from '../wording.ts';
import { byShare, MAX_CHART_ROWS } from './subjects.ts';

const numeric = (
  heading: string,
  pick: (subject: Subject) => number | undefined,
  format: (value: number) => string,
) => ({
  heading,
  value: (subject: Subject) => round(pick(subject), 5),
  show: (subject: Subject) => {
    const value = pick(subject);
    return value === undefined ? '–' : format(value);
  },
});

const SPEECH = numeric('Speech', (subject) => subject.speechSeconds, formatDuration);
const SHARE = numeric('Overlap', (subject) => subject.share, formatPercent);
const OVERLAPS = [
  numeric('Overlaps', (subject) => subject.overlaps, formatWhole),
  numeric(
    'Per minute',
    (subject) => subject.perMinute,
    (rate) => rate.toFixed(1),
  ),
  numeric('Mean length', (subject) => subject.meanLength, formatLength),
];

function figuresRecord(subject: Subject) {
  const [lengthP10, lengthP25, medianLength, lengthP75, lengthP90] =
    lengthQuantiles(subject.results)?.map((value) => round(value)) ?? [];
  return {
    duration: round(subject.duration),
    speechSeconds: round(subject.speechSeconds),
    overlapSeconds: round(subject.overlapSeconds),
    overlapShare: round(subject.share, 4),
    overlaps: subject.overlaps,
    overlapsPerMinute: round(subject.perMinute),
    meanLength: round(subject.meanLength),
    ...{ lengthP10, lengthP25, medianLength, lengthP75, lengthP90 },
  };
}

export function Tables({ study: { groups, recordings, column } }: { study: Study }) {
  const isLong = recordings.length > MAX_CHART_ROWS;
  const groupColumn: Column<Recording>[] = column ? [{ heading: column, value: ({ group }) => group ?? '' }] : [];
  return (
    <section>
      <h2>All the figures</h2>
      {column && groups.length > 0 && (
        <TableCard
          name="groups"
          title="Groups"
          items={groups}
          columns={[
            { heading: column, value: (group) => group.name },
            SHARE,
            { heading: '95% interval', value: (group) => round(group.interval.low, 5), show: formatInterval },
            numeric('Recordings', (group) => group.results.length, formatWhole),
            SPEECH,
            ...OVERLAPS,
          ]}
          record={(group) => ({
            group: group.name,
            recordings: group.results.length,
            ...figuresRecord(group),
            overlapShareLow: round(group.interval.low, 4),
            overlapShareHigh: round(group.interval.high, 4),
          })}
        />
      )}
      <TableCard
        name="recordings"
        title="Recordings"
        caption={`${isLong ? 'The most overlap first. ' : ''}Each course is scaled to its own peak.`}
        items={isLong ? recordings.toSorted(byShare) : recordings}
        columns={[
          { heading: 'Recording', value: (recording) => recording.name },
          ...groupColumn,
          SHARE,
          SPEECH,
          ...OVERLAPS,
          { heading: 'Course', show: ({ results }) => <Steps shares={courseOf(results)} height={18} /> },
        ]}
        record={(recording) => ({
          file: recording.name,
          ...(column && { group: recording.group }),
          ...figuresRecord(recording),
          method: recording.result.method,
          threshold: recording.result.threshold,
        })}
      />
    </section>
  );
}
