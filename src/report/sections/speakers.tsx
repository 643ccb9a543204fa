import { poolTalkOver } from '../../timeline/talk-over.ts';
import type { TalkOver } from '../../timeline/types.ts';
import { ChartCard, TableCard } from '../cards.tsx';
import { drawBars } from '../charts/rows.tsx';
import type { Recording, Study } from '../study.ts';
import { formatDuration, formatWhole } from '../wording.ts';
import { MAX_CHART_ROWS, rowOf, secondsTick } from './subjects.ts';

type Pair = TalkOver & { recording: Recording };

export function Speakers({ study: { recordings } }: { study: Study }) {
  const pairs = recordings.flatMap((recording) =>
    (recording.result.talkOver ?? []).map((pair): Pair => ({ ...pair, recording })),
  );
  if (pairs.length === 0) return null;
  const known = new Set(pairs.map(({ recording }) => recording)).size;
  // One name may mean different people in different recordings, so they stay apart while a chart can hold them.
  const isPooled = pairs.length > MAX_CHART_ROWS && known > 1;
  const charted: (TalkOver & Partial<Pair>)[] = isPooled ? poolTalkOver(pairs) : pairs;
  const inMinutes = charted.some(({ seconds }) => seconds > 120);
  const bars = charted.slice(0, MAX_CHART_ROWS).map(({ speaker, over, count, seconds, recording }) => ({
    colour: rowOf(recording ?? { name: '' }).colour,
    label: `${speaker} over ${over}`,
    note: recordings.length > 1 ? recording?.name : undefined,
    value: inMinutes ? seconds / 60 : seconds,
    detail: `${formatWhole(count)}×`,
    text: formatDuration(seconds),
  }));
  const caption = [
    'Time in overlaps that the first speaker came in on.',
    isPooled && 'Equal names are pooled across recordings.',
    charted.length > bars.length && `The ${bars.length} longest pairs.`,
  ];
  return (
    <section>
      <h2>Who talks over whom?</h2>
      <ChartCard
        name="talk-over"
        title="Talk-over by pair"
        caption={caption.filter(Boolean).join(' ')}
        drawing={drawBars(bars, inMinutes ? (minutes) => `${minutes} min` : secondsTick)}
      />
      <TableCard
        name="speakers"
        title="Pairs in each recording"
        items={isPooled ? pairs.toSorted((a, b) => b.seconds - a.seconds) : pairs}
        columns={[
          { heading: 'Recording', value: (pair) => pair.recording.name },
          { heading: 'Came in', value: (pair) => pair.speaker },
          { heading: 'Over', value: (pair) => pair.over },
          { heading: 'Times', value: (pair) => pair.count },
          { heading: 'For', value: (pair) => pair.seconds, show: (pair) => formatDuration(pair.seconds) },
        ]}
        record={({ recording, types, ...pair }) => ({ file: recording.name, ...pair })}
      />
    </section>
  );
}
