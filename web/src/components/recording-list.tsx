import { formatClock, formatPercent } from '../../../src/labels/numbers.ts';
import { Name } from '../../../src/report/name.tsx';
import { cancel, remove } from '../state/queue.ts';
import { type Recording, recordings, selected } from '../state/recordings.ts';
import { Button } from './buttons.tsx';
import { Progress } from './progress.tsx';

const STATES = { waiting: 'Waiting', cancelled: 'Cancelled', failed: 'Failed' };

export function RecordingList() {
  return (
    <section class="card recordings" aria-label="Recordings">
      <Heading />
      <ul>
        {recordings.value.map((recording) => (
          <Row key={recording.name} recording={recording} />
        ))}
      </ul>
    </section>
  );
}

function Heading() {
  const all = recordings.value;
  const pending = all.filter((recording) => recording.isPending).length;
  const isBatch = pending > 0 && all.length > 1;
  return (
    <header>
      <h2>Recordings</h2>
      <span class="lead">{isBatch ? `${all.length - pending} of ${all.length}` : all.length}</span>
      {isBatch && (
        <Button look="quiet" onClick={() => cancel(all)}>
          Cancel all
        </Button>
      )}
    </header>
  );
}

function Row({ recording }: { recording: Recording }) {
  const [status, result] = [recording.status.value, recording.result.value];
  return (
    <li class={status.state}>
      <button type="button" aria-current={selected.value === recording} onClick={() => (selected.value = recording)}>
        <Name text={recording.name} />
        <strong>{result && formatPercent(result.overlapShare)}</strong>
        {status.state === 'listening' ? (
          <Progress done={status.done} />
        ) : (
          <small>
            {status.state === 'heard' ? formatClock(status.hearing.analysis.duration, 0) : STATES[status.state]}
          </small>
        )}
      </button>
      <Button icon="close" label={`Remove ${recording.name}`} look="quiet" onClick={() => remove(recording)} />
    </li>
  );
}
