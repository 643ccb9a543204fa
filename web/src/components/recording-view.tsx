import { formatClock, formatPercent } from '../../../src/labels/numbers.ts';
import { Headline } from '../../../src/report/sections/overview.tsx';
import { ratesOf } from '../../../src/report/statistics.ts';
import { cancel, retry } from '../state/queue.ts';
import type { Recording } from '../state/recordings.ts';
import { detection } from '../state/settings.ts';
import { Timeline } from '../timeline/timeline.tsx';
import { Button } from './buttons.tsx';
import { Controls, NEEDS_BASES } from './controls.tsx';
import { Progress } from './progress.tsx';
import { SegmentList } from './segment-list.tsx';
import { Transport } from './transport.tsx';

export function RecordingView({ recording }: { recording: Recording }) {
  const [hearing, result] = [recording.hearing.value, recording.result.value];
  const facts = result && [
    formatClock(result.duration, 0),
    result.channels === 'separate' && 'a talker on each channel',
    result.truncated && 'the file is cut short, and is counted as far as it goes',
  ];
  return (
    <div class="stage">
      <section class="card">
        <header>
          <h1>{recording.name}</h1>
          <p class="lead">{facts?.filter(Boolean).join(' · ')}</p>
        </header>
        {hearing && result ? (
          <>
            <Headline figures={ratesOf([result])} />
            <Timeline file={recording.file} hearing={hearing} result={result} />
            <Transport />
          </>
        ) : (
          <Pending recording={recording} />
        )}
        <Controls ownThreshold={hearing?.analysis.threshold} />
      </section>
      {result && <SegmentList result={result} />}
    </div>
  );
}

function Pending({ recording }: { recording: Recording }) {
  const status = recording.status.value;
  if (!detection.value) return <p class="pending">{NEEDS_BASES}</p>;
  if (status.state === 'failed' || status.state === 'cancelled') {
    return (
      <div class="pending" role="alert">
        <h2>{status.state === 'failed' ? 'No result for this file' : 'Cancelled'}</h2>
        {status.state === 'failed' && <p class="lead">{status.error}</p>}
        <Button onClick={() => retry(recording)}>Try again</Button>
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
      <Button onClick={() => cancel([recording])}>Cancel</Button>
    </div>
  );
}
