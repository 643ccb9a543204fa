import { takeFiles } from '../state/intake.ts';
import { messages } from '../state/messages.ts';
import { microphone } from '../state/microphone.ts';
import { selected } from '../state/recordings.ts';
import { Button, FileButton } from './buttons.tsx';
import { Downloads } from './downloads.tsx';
import { LiveView, MicrophoneButton } from './live-view.tsx';
import { RecordingList } from './recording-list.tsx';
import { RecordingView } from './recording-view.tsx';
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
      <Messages />
      {isLive ? (
        <LiveView />
      ) : recording ? (
        <main class="workspace">
          <RecordingList />
          <RecordingView recording={recording} />
          <Downloads recording={recording} />
        </main>
      ) : (
        <Welcome />
      )}
      {isDragging && <div class="drop-veil">Drop to find the overlap</div>}
    </>
  );
}

function Messages() {
  const dismiss = (message: string) => (messages.value = messages.value.filter((other) => other !== message));
  return (
    <div class="messages" role="alert">
      {messages.value.map((message) => (
        <div key={message} class="notice">
          <p>{message}</p>
          <Button icon="close" label="Dismiss" look="quiet" onClick={() => dismiss(message)} />
        </div>
      ))}
    </div>
  );
}
