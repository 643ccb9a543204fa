import { warningOf } from '../../../src/labels/format.ts';
import { formatClock, formatPercent } from '../../../src/labels/numbers.ts';
import { Headline } from '../../../src/report/shared.tsx';
import { ratesOf } from '../../../src/report/statistics.ts';
import { describeTracks } from '../../../src/report/wording.ts';
import type { OverlapResult } from '../../../src/timeline/types.ts';
import type { Recording } from '../state/recording.ts';
import { detection } from '../state/settings.ts';
import { Timeline } from '../timeline/timeline.tsx';
import { Button, Progress } from './buttons.tsx';
import { NEEDS_BASES, StudyNote } from './controls.tsx';
import { SegmentList } from './segment-list.tsx';
import { Transport } from './transport.tsx';

export function RecordingView({ recording }: { recording: Recording }) {
  const [hearing, result] = [recording.hearing.value, recording.result.value];
  const facts = result && [formatClock(result.duration, 0), result.channels === 'separate' && 'one channel per person'];
  return (
    <div class="column stage">
      <section class="card">
        <header>
          <h1>{recording.name}</h1>
          <p class="lead">{facts?.filter(Boolean).join(' · ')}</p>
        </header>
        {hearing && result ? (
          <>
            <Caveats result={result} />
            <Headline figures={ratesOf([result])} />
            <Timeline recording={recording} hearing={hearing} result={result} />
            <Transport />
          </>
        ) : (
          <Pending recording={recording} />
        )}
      </section>
      {result && <SegmentList recording={recording} result={result} />}
    </div>
  );
}

function Caveats({ result }: { result: OverlapResult }) {
  const loss = warningOf(result);
  const tracks = describeTracks(result);
  return (
    <>
      <StudyNote of={result.method} />
      {loss && <p class="notice">Not heard whole, and counted as far as it goes: {loss}.</p>}
      {tracks && <p class="lead">Heard from several tracks: {tracks}.</p>}
    </>
  );
}

function Pending({ recording }: { recording: Recording }) {
  const status = recording.status.value;
  if (!detection.value) return <p class="pending">{NEEDS_BASES}</p>;
  if (status.state === 'failed' || status.state === 'cancelled') {
    return (
      <div class="pending" role="alert">
        <h2>{status.state === 'failed' ? 'No result for this file' : 'Cancelled'}</h2>
        {status.state === 'failed' && <p>{status.error}</p>}
        {status.state === 'failed' && status.isUnreadable && (
          <p class="lead">
            If it plays in another program, save it from there as WAV, FLAC or MP3, and add that. Or use the command{' '}
            <code>overtalk detect</code>, which reads all that ffmpeg does.
          </p>
        )}
        <Button onClick={() => recording.listen(recording.speakers.value)}>Try again</Button>
      </div>
    );
  }
  const done = status.state === 'listening' ? status.done : undefined;
  return (
    <div class="pending">
      <h2>
        {status.state === 'listening' ? 'Listening…' : 'Waiting for its turn…'}{' '}
        {done !== undefined && formatPercent(done, 0)}
      </h2>
      <Progress done={done} />
      <Button onClick={() => recording.cancel()}>Cancel</Button>
    </div>
  );
}
