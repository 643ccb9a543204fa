import { takeFiles } from '../state/intake.ts';
import { microphone } from '../state/microphone.ts';
import { dismiss, notices } from '../state/notices.ts';
import { type Recording, selected } from '../state/recording.ts';
import { Button, FileButton } from './buttons.tsx';
import { Controls } from './controls.tsx';
import { Downloads } from './downloads.tsx';
import { LiveView, MicrophoneButton } from './live-view.tsx';
import { People } from './people.tsx';
import { RecordingList } from './recording-list.tsx';
import { RecordingView } from './recording-view.tsx';
import { StrayLabels } from './side-files.tsx';
import { useDrop } from './use-drop.ts';
import { Welcome } from './welcome.tsx';

export function App() {
  const isDragging = useDrop();
  const isLive = microphone.value !== 'off';
  const recording = selected.value;
  return (
    <>
      <header class="top">
        <span class="brand">Overtalk</span>
        {(recording || isLive) && (
          <nav>
            {!isLive && <MicrophoneButton>Live</MicrophoneButton>}
            <FileButton icon="plus" multiple onFiles={takeFiles}>
              Add files
            </FileButton>
          </nav>
        )}
      </header>
      {isLive ? <LiveView /> : recording ? <Workspace recording={recording} /> : <Welcome />}
      <Notices />
      {isDragging && <div class="drop-veil">Drop to find the overlap</div>}
    </>
  );
}

function Workspace({ recording }: { recording: Recording }) {
  return (
    <main class="workspace">
      <div class="column files">
        <RecordingList />
        <StrayLabels />
      </div>
      <RecordingView key={recording.name} recording={recording} />
      <People key={`people in ${recording.name}`} recording={recording} />
      <div class="column tools">
        <section class="card" aria-label="Detection">
          <Controls ownThreshold={recording.hearing.value?.analysis.threshold} />
        </section>
        <Downloads recording={recording} />
      </div>
    </main>
  );
}

function Notices() {
  return (
    <div class="notices" role="alert">
      {notices.value.map(([topic, { text, undo }]) => (
        <div key={topic} class="notice">
          <p>{text}</p>
          {undo && <Button onClick={undo}>Undo</Button>}
          <Button icon="close" label="Dismiss" look="quiet" onClick={() => dismiss(topic)} />
        </div>
      ))}
    </div>
  );
}
