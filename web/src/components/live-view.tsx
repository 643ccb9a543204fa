import type { MethodName } from '../../../src/detect/methods.ts';
import { Headline } from '../../../src/report/shared.tsx';
import { ratesOf } from '../../../src/report/statistics.ts';
import type { OverlapResult, Span } from '../../../src/timeline/types.ts';
import { live, liveResult, microphone, showMicrophone } from '../state/microphone.ts';
import { detection, method } from '../state/settings.ts';
import { placeOver, SignalLanes, TimeAxis } from '../timeline/lanes.tsx';
import { Button } from './buttons.tsx';
import { Controls, METHOD_NAMES, NEEDS_BASES, StudyNote } from './controls.tsx';

const VIEW_SECONDS = 20;
/** The lamp stays on this long, since scores arrive in bursts and an overlap may be over within one. */
const HOLD_SECONDS = 0.7;

const LAMPS = { overlap: 'Overlap', speech: 'One voice', quiet: 'Quiet', stopped: 'Stopped' };

export const MicrophoneButton = ({ children }: { children: string }) => (
  <Button icon="microphone" onClick={showMicrophone}>
    {children}
  </Button>
);

function lampFor({ segments, speech, duration }: OverlapResult): keyof typeof LAMPS {
  const isRecent = (span?: Span) => span && span.end > duration - HOLD_SECONDS;
  return isRecent(segments.at(-1)) ? 'overlap' : isRecent(speech.at(-1)) ? 'speech' : 'quiet';
}

export function LiveView() {
  const isOn = microphone.value === 'on';
  const analysis = live.value?.analysis;
  return (
    <main class="live">
      <section class="card">
        <header>
          <h1>Microphone</h1>
          <div class="actions">
            <Button
              icon={isOn ? 'stop' : 'microphone'}
              look="primary"
              onClick={() => (microphone.value = isOn ? 'stopped' : 'on')}
            >
              {isOn ? 'Stop' : 'Start again'}
            </Button>
            <Button icon="close" label="Leave the microphone" onClick={() => (microphone.value = 'off')} />
          </div>
        </header>
        <Readings isOn={isOn} />
        <Controls ownThreshold={analysis?.method === method.value ? analysis.threshold : undefined} isLive />
      </section>
    </main>
  );
}

function Readings({ isOn }: { isOn: boolean }) {
  const [hearing, result] = [live.value, liveResult.value];
  if (isOn && !detection.value) return <p class="pending">{NEEDS_BASES}</p>;
  if (!hearing || !result) return <p class="pending">{isOn ? 'Waiting for the microphone…' : LAMPS.stopped}</p>;
  const lamp = isOn ? lampFor(result) : 'stopped';
  const end = Math.max(VIEW_SECONDS, hearing.seconds);
  const view = { start: end - VIEW_SECONDS, end };
  return (
    <>
      <p class={`lamp ${lamp}`} role="status">
        {LAMPS[lamp]}
      </p>
      <StudyNote of={result.method} />
      <Headline figures={ratesOf([result])} />
      <div class="timeline">
        <div class="lanes" role="img" aria-label={`Waveform and score of the last ${VIEW_SECONDS} seconds`}>
          <SignalLanes view={view} hearing={hearing} result={result} />
          <div class="unscored" style={placeOver(view, { start: result.duration, end })} />
        </div>
        <TimeAxis view={view} />
      </div>
      <p class="lead">
        Measured with {METHOD_NAMES[result.method as MethodName]}
        {isOn && `, up to ${hearing.delay.toFixed(1)} s behind the sound`}. Nothing is recorded.
      </p>
    </>
  );
}
