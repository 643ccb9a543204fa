// Who is in a recording, how long each talks, and who came in on whom.
import { greatest, max, range } from 'd3-array';
import { useState } from 'preact/hooks';
import { formatCount, formatPercent } from '../../../src/labels/numbers.ts';
import { peopleOf } from '../../../src/labels/people.ts';
import { formatDuration } from '../../../src/report/wording.ts';
import { lengthOf, spansBySpeaker, subtract } from '../../../src/timeline/spans.ts';
import { completeTurns } from '../../../src/timeline/talk-over.ts';
import { OVERLAP_TYPES, type OverlapResult, type OverlapType } from '../../../src/timeline/types.ts';
import { filter, playOn, setFilter } from '../state/navigation.ts';
import type { Filter, Person, Recording } from '../state/recording.ts';
import { findSpeakers, rename, withoutSpeakers } from '../state/recordings.ts';
import { canFindSpeakers } from '../state/settings.ts';
import { Button, Progress } from './buttons.tsx';
import { Select } from './select.tsx';
import { OwnLabels } from './side-files.tsx';

const MAX_PEOPLE = 12;
/** Enough to know a voice by. */
const SAMPLE_SECONDS = 6;

export const TYPE_MEANINGS: Record<OverlapType, string> = {
  interruption: 'The newcomer takes the floor',
  attempt: 'The newcomer tries, and the first speaker keeps the floor',
  backchannel: 'A short “mm-hm”',
  handover: 'The newcomer starts just before the other would have ended',
  collision: 'Both start at once',
};

export function People({ recording }: { recording: Recording }) {
  const [result, people] = [recording.result.value, recording.people.value];
  const isByVoice = result?.channels === 'mix' && !recording.labels.value;
  return (
    <div class="column people">
      <section class="card" aria-label="People">
        <h2>People</h2>
        {result && people.length > 0 && <TalkTimes recording={recording} result={result} />}
        {isByVoice && <Finder recording={recording} />}
        <OwnLabels recording={recording} />
      </section>
      {result && people.length > 0 && <Pairs result={result} people={people} />}
    </div>
  );
}

export function PersonName({ name, people, isGuess }: { name: string; people: readonly Person[]; isGuess?: boolean }) {
  const colour = people.find((person) => person.name === name)?.colour;
  return (
    <bdi class="person" style={{ '--person': colour }} title={isGuess ? `${name}, at a guess` : name}>
      {name + (isGuess ? '?' : '')}
    </bdi>
  );
}

const COUNTS = range(1, MAX_PEOPLE + 1).map(
  (count) => [String(count), count === 1 ? '1 person' : `${count} people`] as const,
);

function Finder({ recording }: { recording: Recording }) {
  const [asked, status] = [recording.speakers.value, recording.status.value];
  const [wanted, setWanted] = useState<number | 'auto'>('auto');
  if (!canFindSpeakers.value) return <p class="lead">Only the Neural method can tell voices apart.</p>;
  if (recording.isPending.value) {
    return (
      <div class="finder">
        <p class="lead">Telling the voices apart…</p>
        <Progress done={status.state === 'listening' ? status.done : undefined} />
        <Button onClick={() => recording.cancel()}>Cancel</Button>
      </div>
    );
  }
  const isFound = asked !== undefined && status.state === 'heard';
  const others = withoutSpeakers.value.filter((other) => other !== recording);
  return (
    <div class="finder">
      {status.state === 'failed' && <p class="notice">{status.error}</p>}
      {!isFound && <p class="lead">Tell the voices apart, to see who interrupts whom.</p>}
      <Select
        label="How many people"
        isBare
        value={String(isFound ? asked : wanted)}
        options={[['auto', 'Count them for me'], ...COUNTS]}
        onChange={(count) => (isFound ? recording.listen(Number(count) || 'auto') : setWanted(Number(count) || 'auto'))}
      />
      {!isFound && (
        <Button icon="people" look="primary" onClick={() => recording.listen(wanted)}>
          Find speakers
        </Button>
      )}
      {others.length > 0 && (
        <Button onClick={() => findSpeakers(withoutSpeakers.value, isFound ? asked : wanted)}>
          {isFound
            ? `Find in the other ${others.length > 1 ? others.length : 'one'}`
            : `Find in all ${others.length + 1}`}
        </Button>
      )}
    </div>
  );
}

function TalkTimes({ recording, result }: { recording: Recording; result: OverlapResult }) {
  const people = recording.people.value;
  const talk =
    result.turns &&
    peopleOf(
      result,
      people.map(({ name }) => name),
    );
  const hear = ({ name }: Person) => {
    const own = spansBySpeaker(completeTurns(result)).get(name) ?? [];
    const longest = greatest(subtract(own, result.segments), lengthOf) ?? own[0];
    playOn(longest.start, Math.min(longest.end, longest.start + SAMPLE_SECONDS));
  };
  return (
    <ul class="talk-times">
      {people.map((person, index) => (
        <li key={person.parts[0]} style={{ '--person': person.colour }}>
          <Button
            icon="play"
            label={`Hear ${person.name}`}
            disabled={!talk?.[index].talkSeconds}
            onClick={() => hear(person)}
          />
          <NameField name={person.name} onName={(name) => rename(recording, person, name)} />
          {(people.length > 1 || person.parts.length > 1) && (
            <Select
              label={`Merge ${person.name}`}
              isBare
              value="merge"
              options={[['merge', 'Merge'], ...(person.parts.length > 1 ? [['=', 'Split again'] as const] : [])]}
              groups={{
                'Is the same person as': people
                  .filter((other) => other !== person)
                  .map(({ name }) => [`=${name}`, name]),
              }}
              onChange={(choice) => rename(recording, person, choice.slice(1))}
            />
          )}
          {talk && (
            <p title="Talk time, and its share of everybody’s">
              <Bar share={talk[index].talkShare} />
              {`${formatDuration(talk[index].talkSeconds)} · ${formatPercent(talk[index].talkShare, 0)}`}
            </p>
          )}
        </li>
      ))}
    </ul>
  );
}

/** What is typed is a draft until the field is left, so that drawing the page again does not wipe it. */
function NameField({ name, onName }: { name: string; onName(name: string): void }) {
  const [draft, setDraft] = useState<string>();
  return (
    <input
      type="text"
      aria-label={`Name of ${name}`}
      title="Type a name"
      dir="auto"
      spellcheck={false}
      value={draft ?? name}
      onFocus={({ currentTarget }) => currentTarget.select()}
      onInput={({ currentTarget }) => setDraft(currentTarget.value)}
      onKeyDown={({ key, isComposing, currentTarget }) => {
        if (key === 'Escape') currentTarget.value = name;
        if ((key === 'Enter' || key === 'Escape') && !isComposing) currentTarget.blur();
      }}
      onBlur={({ currentTarget }) => {
        onName(currentTarget.value);
        setDraft(undefined);
      }}
    />
  );
}

const Bar = ({ share }: { share: number }) => (
  <span class="bar">
    <span style={{ width: `${100 * share}%` }} />
  </span>
);

function Pairs({ result: { talkOver = [] }, people }: { result: OverlapResult; people: readonly Person[] }) {
  if (talkOver.length === 0) return null;
  const longest = max(talkOver, ({ seconds }) => seconds) || 1;
  const { speaker: bySpeaker, over: byOver, type: byType } = filter.value;
  /** What makes a button list these overlaps, and list all again at a second click. */
  const filtering = (wanted: Filter) => {
    const isOn = wanted.speaker === bySpeaker && wanted.over === byOver && wanted.type === byType;
    return { 'aria-pressed': isOn, onClick: () => setFilter(isOn ? {} : wanted) };
  };
  return (
    <section class="card" aria-label="Who came in on whom">
      <h2>Who came in on whom</h2>
      <ul class="pairs">
        {talkOver.map(({ speaker, over, seconds, types }) => (
          <li
            key={JSON.stringify([speaker, over])}
            style={{ '--person': people.find(({ name }) => name === speaker)?.colour }}
          >
            <button type="button" {...filtering({ speaker, over })}>
              <span class="who">
                <PersonName name={speaker} people={people} /> <i>over</i> <PersonName name={over} people={people} />
              </span>
              <small>{formatDuration(seconds)}</small>
            </button>
            <Bar share={seconds / longest} />
            <p>
              {OVERLAP_TYPES.map(
                (type) =>
                  types?.[type] && (
                    <button
                      key={type}
                      type="button"
                      class="type"
                      title={TYPE_MEANINGS[type]}
                      {...filtering({ speaker, over, type })}
                    >
                      {formatCount(types[type].count, type)}
                    </button>
                  ),
              )}
            </p>
          </li>
        ))}
      </ul>
      <p class="lead">Types come from the timing of the turns, and say nothing of intent.</p>
    </section>
  );
}
