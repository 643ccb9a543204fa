import { formatPercent } from '../../labels/numbers.ts';
import { ChartCard } from '../cards.tsx';
import { drawHistogram } from '../charts/histogram.tsx';
import { drawBars } from '../charts/rows.tsx';
import type { Study, Subject } from '../study.ts';
import { formatInterval } from '../wording.ts';
import { chartable, MAX_CHART_ROWS, percentTick, rowOf } from './subjects.ts';

const barOf = (subject: Subject) => ({ ...rowOf(subject), value: subject.share, text: formatPercent(subject.share) });

/** The paper's Figures 5 and 4. */
export function Shares({ study }: { study: Study }) {
  const [groups, recordings] = [chartable(study.groups), chartable(study.recordings)];
  const groupBars = groups.shown.map((group) => ({
    ...barOf(group),
    ...group.interval,
    detail: formatInterval(group),
  }));
  const shares = study.recordings.map(({ share }) => share);
  return (
    <section>
      <h2>How much overlap?</h2>
      {groupBars.length > 0 && (
        <ChartCard
          name="overlap-by-group"
          title={`Overlap by ${study.column}`}
          caption={`Share of speech time, pooled by time. Lines are 95% confidence intervals.${groups.remark}`}
          drawing={drawBars(groupBars, percentTick)}
        />
      )}
      {shares.length > MAX_CHART_ROWS && (
        <ChartCard
          name="overlap-histogram"
          title="How the recordings spread"
          caption="The number of recordings at each share of overlap."
          drawing={drawHistogram(shares, percentTick)}
        />
      )}
      <ChartCard
        name="overlap-by-recording"
        title="Overlap by recording"
        caption={`Share of speech time.${recordings.remark}`}
        drawing={drawBars(recordings.shown.map(barOf), percentTick)}
      />
    </section>
  );
}
