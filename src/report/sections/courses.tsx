import { max } from 'd3-array';
import { formatPercent } from '../../labels/numbers.ts';
import { ChartCard } from '../cards.tsx';
import { drawCourses } from '../charts/rows.tsx';
import type { Study, Subject } from '../study.ts';
import { chartable, MAX_CHART_ROWS, rowOf } from './subjects.ts';

export function Courses({ study: { groups, recordings, total, column } }: { study: Study }) {
  return (
    <section>
      <h2>When does it happen?</h2>
      {groups.length > 0 && <CourseCard name="course-by-group" title={`From start to end, by ${column}`} of={groups} />}
      {recordings.length <= MAX_CHART_ROWS ? (
        <CourseCard name="course-by-recording" title="From start to end, by recording" of={recordings} />
      ) : (
        <CourseCard name="course" title="From start to end" of={[{ ...total, name: 'All recordings' }]} />
      )}
    </section>
  );
}

function CourseCard({ of, ...card }: { name: string; title: string; of: readonly Subject[] }) {
  const { shown, remark } = chartable(of);
  const peakOf = ({ course }: Subject) => max(course) ?? 0;
  const top = max(shown, peakOf) ?? 0;
  const courses = shown.map((subject) => ({
    ...rowOf(subject),
    shares: subject.course,
    detail: 'peak',
    text: formatPercent(peakOf(subject), 0),
  }));
  const caption = `Share of overlap along the way. A full row is ${formatPercent(top, 0)}.${remark}`;
  return <ChartCard {...card} caption={caption} drawing={drawCourses(courses, top)} />;
}
