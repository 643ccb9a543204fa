import { max } from 'd3-array';
import { formatPercent } from '../../labels/numbers.ts';
import { ChartCard } from '../cards.tsx';
import { drawCourses } from '../charts/rows.tsx';
import { courseOf } from '../statistics.ts';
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
        <CourseCard name="course" title="From start to end" of={[total]} />
      )}
    </section>
  );
}

function CourseCard({ of, ...card }: { name: string; title: string; of: readonly Subject[] }) {
  const { shown, remark } = chartable(of);
  const courses = shown.map((subject) => {
    const shares = courseOf(subject.results);
    return { ...rowOf(subject), shares, detail: 'peak', text: formatPercent(max(shares) ?? 0, 0) };
  });
  const top = max(courses.flatMap(({ shares }) => shares)) ?? 0;
  const caption = `Share of overlap along the way. A full row is ${formatPercent(top, 0)}.${remark}`;
  return <ChartCard {...card} caption={caption} drawing={drawCourses(courses, top)} />;
}
