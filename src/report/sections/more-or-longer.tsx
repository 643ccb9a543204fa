import { ChartCard } from '../cards.tsx';
import { drawHistogram } from '../charts/histogram.tsx';
import { drawBars, drawBoxes } from '../charts/rows.tsx';
import { explainLeader } from '../comparison.ts';
import { lengthQuantiles, overlapLengths } from '../statistics.ts';
import type { Study, Subject } from '../study.ts';
import { formatLength } from '../wording.ts';
import { chartable, rowOf, secondsTick } from './subjects.ts';

export function MoreOrLonger({ study: { groups, recordings, total } }: { study: Study }) {
  const [subjects, noun] = groups.length > 1 ? [groups, 'group'] : [recordings, 'recording'];
  const { shown, remark } = chartable<Subject>(subjects);
  const answer = explainLeader(subjects, noun);
  const rates = shown.map((subject) => ({
    ...rowOf(subject),
    value: subject.perMinute,
    text: subject.perMinute.toFixed(1),
  }));
  const lengths = shown.map((subject) => {
    const quantiles = lengthQuantiles(subject.results);
    return { ...rowOf(subject), quantiles, text: formatLength(quantiles?.[2]) };
  });
  return (
    <section>
      <h2>More overlaps, or longer ones?</h2>
      {answer && <p class="answer">{answer}</p>}
      <div class="pair">
        <ChartCard
          name="overlaps-a-minute"
          title="How often"
          caption={`Overlaps per minute of speech.${remark}`}
          drawing={drawBars(rates, String)}
        />
        <ChartCard
          name="overlap-lengths"
          title="How long"
          caption="Median, middle half and middle 80%."
          drawing={drawBoxes(lengths, secondsTick)}
        />
      </div>
      <ChartCard
        name="length-histogram"
        title="Lengths of all overlaps"
        caption="The number of overlaps of each length."
        drawing={drawHistogram(overlapLengths(total.results), secondsTick)}
      />
    </section>
  );
}
