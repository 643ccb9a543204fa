import { loosely } from '../../labels/matching.ts';
import { formatCount } from '../../labels/numbers.ts';
import { isNumbered } from '../../timeline/statistics.ts';
import { poolTalkOver } from '../../timeline/talk-over.ts';
import { OVERLAP_TYPES, type TalkOver } from '../../timeline/types.ts';
import { ChartCard, type Column, round, TableCard } from '../cards.tsx';
import { OVERLAP_COLOUR, personColour, seriesColour } from '../charts/colours.ts';
import { drawBars } from '../charts/rows.tsx';
import { explainPeople } from '../comparison.ts';
import { MAX_NUMBERED_RECORDINGS, type Person, peopleIn } from '../people.ts';
import type { Recording, Study } from '../study.ts';
import { formatDuration, formatWhole } from '../wording.ts';
import { MAX_CHART_ROWS, secondsTick } from './subjects.ts';

/** Two charts stand side by side, and lead the report. */
const MAX_CHARTED_PEOPLE = 12;

type Pair = TalkOver & { recording?: Recording };

/** Whether a pair means nothing outside its own recording. */
const isLocal = ({ speaker, over }: Pair): boolean => isNumbered(speaker) || isNumbered(over);

export function People({ study: { recordings, column = '' } }: { study: Study }) {
  const isAlone = recordings.length === 1;
  const { people, byGroup } = peopleIn(recordings);
  const pairs = recordings.flatMap((recording) =>
    (recording.result.talkOver ?? []).map((pair): Pair => ({ recording, ...pair })),
  );
  if (people.length === 0 && pairs.length === 0) return null;
  const answer = explainPeople(people);
  return (
    <section>
      <h2>Who interrupts whom?</h2>
      {answer && <p class="answer">{answer}</p>}
      {recordings.length > MAX_NUMBERED_RECORDINGS && pairs.some(isLocal) && (
        <p class="lead">
          People who have only a number appear in pairs alone. Name them with --channel-names or --voices to compare
          them.
        </p>
      )}
      {people.length > 0 && (
        <>
          <p class="lead">
            An interruption is an overlap after which the newcomer has the floor. That is timing, and not intent. Lines
            are 95% confidence intervals.
            {!isAlone && ' People are pooled by name across recordings, unless they have only a number.'}
          </p>
          <Rates rows={people} />
        </>
      )}
      {byGroup.length > 0 && <Rates rows={byGroup} column={column} />}
      {pairs.length > 0 && <PairChart pairs={pairs} isAlone={isAlone} />}
      {people.length > 0 && <PeopleTable rows={people} />}
      {byGroup.length > 0 && <PeopleTable rows={byGroup} column={column} />}
      {pairs.length > 0 && <PairTable pairs={pairs} />}
    </section>
  );
}

/** With `column`, each row is one person in one group. */
function Rates({ rows, column }: { rows: readonly Person[]; column?: string }) {
  const shown = rows.slice(0, column ? MAX_CHART_ROWS : MAX_CHARTED_PEOPLE);
  const remark = shown.length < rows.length ? ' Those who talk the most.' : '';
  const chartOf = (kind: 'made' | 'suffered', counts: 'begun' | 'undergone') => {
    const bars = shown.map((row, index) => ({
      label: row.name,
      note: row.group ?? row.recording,
      colour: row.groupIndex === undefined ? personColour(index) : seriesColour(row.groupIndex),
      ...row[kind],
      detail: `${formatWhole(row[counts].interruption)} in ${formatDuration(row.talkSeconds)}`,
      text: row[kind].value.toFixed(2),
    }));
    return (
      <ChartCard
        name={`interruptions-${kind}${column ? '-by-group' : ''}`}
        title={`Interruptions ${kind}${column ? `, by ${column}` : ''}`}
        caption={`Per minute of the person’s own talk.${remark}`}
        drawing={drawBars(bars, String)}
      />
    );
  };
  return (
    <div class="pair">
      {chartOf('made', 'begun')}
      {chartOf('suffered', 'undergone')}
    </div>
  );
}

const capitalized = (word: string): string => word[0].toUpperCase() + word.slice(1);

const typeColumns = <Item,>(
  types: typeof OVERLAP_TYPES,
  count: (item: Item, type: (typeof types)[number]) => number | undefined,
) => types.map((type): Column<Item> => ({ heading: `${capitalized(type)}s`, value: (item) => count(item, type) }));

function PeopleTable({ rows, column }: { rows: readonly Person[]; column?: string }) {
  const rate = (kind: 'made' | 'suffered'): Column<Person> => ({
    heading: capitalized(kind),
    value: (row) => round(row[kind].value),
    show: (row) => row[kind].value.toFixed(2),
  });
  const hasNumbered = rows.some(({ recording }) => recording);
  return (
    <TableCard
      name={column ? 'people-by-group' : 'people'}
      title={column ? `People, by ${column}` : 'People'}
      caption="Interruptions made and suffered per minute of talk, and how often the person came in on others."
      items={rows}
      columns={[
        { heading: 'Person', value: (row) => row.name },
        ...(column ? [{ heading: column, value: (row: Person) => row.group }] : []),
        ...(hasNumbered ? [{ heading: 'Only in', value: (row: Person) => row.recording ?? '' }] : []),
        { heading: 'Talk', value: (row) => round(row.talkSeconds), show: (row) => formatDuration(row.talkSeconds) },
        rate('made'),
        rate('suffered'),
        ...typeColumns<Person>(OVERLAP_TYPES, (row, type) => row.begun[type]),
      ]}
      record={({ name, group, recording, recordings, talkSeconds, made, suffered, begun, undergone }) => ({
        speaker: name,
        ...(column ? { group } : { onlyIn: recording }),
        recordings,
        talkSeconds: round(talkSeconds),
        madePerMinute: round(made.value),
        madeLow: round(made.low),
        madeHigh: round(made.high),
        sufferedPerMinute: round(suffered.value),
        sufferedLow: round(suffered.low),
        sufferedHigh: round(suffered.high),
        ...Object.fromEntries(OVERLAP_TYPES.map((type) => [`${type}sMade`, begun[type]])),
        ...Object.fromEntries(OVERLAP_TYPES.map((type) => [`${type}sSuffered`, undergone[type]])),
      })}
    />
  );
}

function PairChart({ pairs, isAlone }: { pairs: readonly Pair[]; isAlone: boolean }) {
  const spellings = new Map<string, string>();
  const spelt = (name: string) => spellings.get(loosely(name)) ?? (spellings.set(loosely(name), name) && name);
  const named = pairs
    .filter((pair) => !isLocal(pair))
    .map((pair) => ({ ...pair, speaker: spelt(pair.speaker), over: spelt(pair.over) }));
  const charted: Pair[] = [...poolTalkOver(named), ...pairs.filter(isLocal)].sort((a, b) => b.seconds - a.seconds);
  const inMinutes = charted[0].seconds > 120;
  const bars = charted.slice(0, MAX_CHARTED_PEOPLE).map(({ speaker, over, count, seconds, types, recording }) => ({
    colour: OVERLAP_COLOUR,
    label: `${speaker} over ${over}`,
    note: isAlone ? undefined : recording?.name,
    value: inMinutes ? seconds / 60 : seconds,
    detail: `${formatWhole(count)}×${types?.interruption ? `, ${formatCount(types.interruption.count, 'interruption')}` : ''}`,
    text: formatDuration(seconds),
  }));
  const remark = charted.length > bars.length ? ` The ${bars.length} longest pairs.` : '';
  return (
    <ChartCard
      name="talk-over"
      title="Talk-over by pair"
      caption={`Time in overlaps, of any type, in which the first person came in.${remark}`}
      drawing={drawBars(bars, inMinutes ? (minutes) => `${minutes} min` : secondsTick)}
    />
  );
}

const PairTable = ({ pairs }: { pairs: readonly Pair[] }) => (
  <TableCard
    name="speakers"
    title="Pairs in each recording"
    items={pairs.length > MAX_CHART_ROWS ? pairs.toSorted((a, b) => b.seconds - a.seconds) : pairs}
    columns={[
      { heading: 'Recording', value: (pair) => pair.recording?.name },
      { heading: 'Came in', value: (pair) => pair.speaker },
      { heading: 'Over', value: (pair) => pair.over },
      { heading: 'Times', value: (pair) => pair.count },
      { heading: 'Interruptions', value: ({ types }) => types && (types.interruption?.count ?? 0) },
      { heading: 'For', value: (pair) => pair.seconds, show: (pair) => formatDuration(pair.seconds) },
    ]}
    record={({ recording, speaker, over, count, seconds, types }) => ({
      file: recording?.name,
      speaker,
      over,
      count,
      seconds,
      ...Object.fromEntries(OVERLAP_TYPES.map((type) => [`${type}s`, types && (types[type]?.count ?? 0)])),
    })}
  />
);
