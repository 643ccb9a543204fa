import { batch } from '@preact/signals';
import { useState } from 'preact/hooks';
import { warningOf } from '../../../src/labels/format.ts';
import { formatClock, formatPercent } from '../../../src/labels/numbers.ts';
import { Name } from '../../../src/report/shared.tsx';
import { ratesOf } from '../../../src/report/statistics.ts';
import { type Recording, selected } from '../state/recording.ts';
import { join, recordings, remove } from '../state/recordings.ts';
import { Button, Progress, RemoveButton } from './buttons.tsx';

const STATES = { waiting: 'Waiting', cancelled: 'Cancelled', failed: 'Failed', heard: '' };

export function RecordingList() {
  const [isJoining, setJoining] = useState(false);
  const all = recordings.value;
  const singles = all.filter(({ files }) => files.length === 1);
  return (
    <section class="card recordings" aria-label="Recordings">
      <Heading />
      {isJoining ? (
        <TrackChooser choices={singles} onDone={() => setJoining(false)} />
      ) : (
        <>
          <ul>
            {all.map((recording) => (
              <Row key={recording.name} recording={recording} />
            ))}
          </ul>
          {singles.length > 1 && (
            <Button icon="tracks" look="quiet" onClick={() => setJoining(true)}>
              Join one track per person
            </Button>
          )}
        </>
      )}
    </section>
  );
}

function Heading() {
  const all = recordings.value;
  const pending = all.filter((recording) => recording.isPending.value);
  const isBatch = pending.length > 0 && all.length > 1;
  const cancelAll = () =>
    batch(() => {
      for (const recording of pending) recording.cancel();
    });
  return (
    <header>
      <h2>Recordings</h2>
      <span class="lead">{isBatch ? `${all.length - pending.length}/${all.length}` : all.length}</span>
      {isBatch && (
        <Button look="quiet" onClick={cancelAll}>
          Cancel all
        </Button>
      )}
    </header>
  );
}

function Row({ recording }: { recording: Recording }) {
  const [status, result] = [recording.status.value, recording.result.value];
  const facts = result && [
    formatClock(result.duration, 0),
    warningOf(result) && 'not whole',
    recording.labels.value && 'labels',
  ];
  return (
    <li class={status.state}>
      <button
        type="button"
        class="row"
        aria-current={selected.value === recording}
        onClick={() => (selected.value = recording)}
      >
        <Name text={recording.name} />
        <strong>{result && formatPercent(ratesOf([result]).share)}</strong>
        {status.state === 'listening' ? (
          <Progress done={status.done} />
        ) : (
          <small>{facts?.filter(Boolean).join(' · ') ?? STATES[status.state]}</small>
        )}
      </button>
      <RemoveButton name={recording.name} onRemove={() => remove(recording)} />
    </li>
  );
}

function TrackChooser({ choices, onDone }: { choices: readonly Recording[]; onDone(): void }) {
  const [ticked, setTicked] = useState<readonly Recording[]>([]);
  const tracks = choices.filter((recording) => ticked.includes(recording));
  const toggle = (one: Recording) =>
    setTicked(ticked.includes(one) ? ticked.filter((other) => other !== one) : [...ticked, one]);
  return (
    <div class="chooser">
      <p class="lead">Tick the tracks of one conversation.</p>
      <ul>
        {choices.map((recording) => (
          <li key={recording.name}>
            <label class="check">
              <input type="checkbox" checked={ticked.includes(recording)} onChange={() => toggle(recording)} />
              <Name text={recording.name} />
            </label>
          </li>
        ))}
      </ul>
      <div class="actions">
        <Button
          look="primary"
          disabled={tracks.length < 2}
          onClick={() => {
            join(tracks);
            onDone();
          }}
        >
          Join
        </Button>
        <Button onClick={onDone}>Back</Button>
      </div>
    </div>
  );
}
