import { Fragment } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { formatClock } from '../../../src/labels/numbers.ts';
import { overlapRegion, type Region } from '../../../src/labels/regions.ts';
import { formatLength, formatWhole } from '../../../src/report/wording.ts';
import { lengthOf } from '../../../src/timeline/spans.ts';
import { OVERLAP_TYPES, type OverlapResult } from '../../../src/timeline/types.ts';
import { current, filter, listed, playSegment, setFilter } from '../state/navigation.ts';
import type { Filter, Person, Recording } from '../state/recording.ts';
import { PersonName, TYPE_MEANINGS } from './people.tsx';
import { Select } from './select.tsx';

const ROW_PIXELS = 40;
/** Hours of talk have thousands of overlaps, so only this many rows on each side of the top one are drawn. */
const NEAR_ROWS = 40;

export function SegmentList({ recording, result }: { recording: Recording; result: OverlapResult }) {
  const [segments, index, people] = [listed.value, current.value, recording.people.value];
  const scroller = useRef<HTMLDivElement>(null);
  const [topRow, setTopRow] = useState(0);
  // Not scrollIntoView, which would move the page too.
  useLayoutEffect(() => {
    const list = scroller.current;
    if (!list || index < 0) return;
    list.scrollTop = Math.min(
      index * ROW_PIXELS,
      Math.max(list.scrollTop, (index + 2) * ROW_PIXELS - list.clientHeight),
    );
  }, [index]);
  const first = Math.max(0, Math.min(topRow, segments.length) - NEAR_ROWS);
  const total = result.segments.length;
  return (
    <section class="card segments" aria-label="Overlaps">
      <header>
        <h2>Overlaps</h2>
        <span class="lead">
          {(segments.length < total ? `${formatWhole(segments.length)} of ` : '') + formatWhole(total)}
        </span>
        {people.length > 0 && <Filters people={people} result={result} />}
      </header>
      <div
        class="rows"
        ref={scroller}
        onScroll={({ currentTarget }) => setTopRow(Math.floor(currentTarget.scrollTop / ROW_PIXELS))}
      >
        {segments.length === 0 && <p class="lead">{whyEmpty(result)}</p>}
        <ol
          start={first + 1}
          style={{ height: `${segments.length * ROW_PIXELS}px`, paddingTop: `${first * ROW_PIXELS}px` }}
        >
          {segments.slice(first, first + 2 * NEAR_ROWS).map((segment, offset) => (
            <li key={first + offset} style={{ height: `${ROW_PIXELS}px` }}>
              <button
                type="button"
                class="overlap"
                aria-current={first + offset === index}
                onClick={() => playSegment(segment)}
              >
                <strong>{formatClock(segment.start)}</strong>
                <Who region={overlapRegion(segment, result.turns)} score={segment.score} people={people} />
                <span class="type" title={segment.type && TYPE_MEANINGS[segment.type]}>
                  {segment.type}
                </span>
                <small>{formatLength(lengthOf(segment))}</small>
              </button>
            </li>
          ))}
        </ol>
      </div>
      <p class="spoken" aria-live="polite">
        {index >= 0 &&
          recording.place.chosen.value &&
          `Overlap ${index + 1} of ${segments.length}, at ${formatClock(segments[index].start, 0)}`}
      </p>
    </section>
  );
}

function whyEmpty({ segments, speechSeconds }: OverlapResult): string {
  if (segments.length > 0) return 'No overlap passes this filter.';
  return speechSeconds > 0 ? 'Nobody talks over anybody, at this threshold.' : 'No speech was heard.';
}

function Who({ region, score, people }: { region: Region; score: number; people: readonly Person[] }) {
  const { speakers = [], guessed, over = speakers } = region;
  const nameOf = (name: string) => <PersonName name={name} people={people} isGuess={guessed?.includes(name)} />;
  if (speakers.length === 0) return <span class="who lead">score {score.toFixed(2)}</span>;
  return (
    <span class="who">
      {speakers.length === 1 && nameOf(speakers[0])}
      {speakers.length === 1 && <i> and somebody else</i>}
      {speakers.slice(1).map((name, index) => (
        <Fragment key={name}>
          {index > 0 && <i>, </i>}
          {nameOf(name)}
          <i> over </i>
          {nameOf(over[index])}
        </Fragment>
      ))}
    </span>
  );
}

const keyOf = ({ speaker, over }: Filter): string => JSON.stringify({ speaker, over });

function Filters({ people, result }: { people: readonly Person[]; result: OverlapResult }) {
  const { type, ...who } = filter.value;
  const pairs = result.talkOver ?? [];
  // A pair that a new threshold has emptied stays in the menu while it is chosen.
  const isKept = who.over !== undefined && !pairs.some((pair) => keyOf(pair) === keyOf(who));
  return (
    <div class="actions">
      <Select
        label="Person"
        isBare
        value={keyOf(who)}
        options={[[keyOf({}), 'Everybody'], ...people.map(({ name }) => [keyOf({ speaker: name }), name] as const)]}
        groups={{
          'Who came in on whom': [...pairs, ...(isKept ? [who] : [])].map((pair) => [
            keyOf(pair),
            `${pair.speaker} over ${pair.over}`,
          ]),
        }}
        onChange={(key) => setFilter({ ...JSON.parse(key), type })}
      />
      <Select
        label="Type"
        isBare
        value={type ?? ''}
        options={[['', 'All types'], ...OVERLAP_TYPES.map((each) => [each, each] as const)]}
        onChange={(chosen) => setFilter({ ...who, type: chosen || undefined })}
      />
    </div>
  );
}
