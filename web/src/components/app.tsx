import { useEffect, useState } from 'preact/hooks';
import { takeDrop, takeFiles } from '../state/intake.ts';
import { messages, tellError } from '../state/messages.ts';
import { microphone } from '../state/microphone.ts';
import { selected } from '../state/recordings.ts';
import { Button, FileButton } from './buttons.tsx';
import { Downloads } from './downloads.tsx';
import { LiveView, MicrophoneButton } from './live-view.tsx';
import { RecordingList } from './recording-list.tsx';
import { RecordingView } from './recording-view.tsx';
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

/** Takes files that are dropped anywhere on the page, and says whether some are being dragged over it. */
function useDrop(): boolean {
  const [depth, setDepth] = useState(0);
  useEffect(() => {
    const listening = new AbortController();
    const on = (type: 'dragenter' | 'dragleave' | 'dragover' | 'drop', handle?: (data: DataTransfer) => void) => {
      const listener = (event: DragEvent) => {
        if (!event.dataTransfer?.types.includes('Files')) return;
        event.preventDefault();
        handle?.(event.dataTransfer);
      };
      addEventListener(type, listener, { signal: listening.signal });
    };
    on('dragenter', () => setDepth((count) => count + 1));
    on('dragleave', () => setDepth((count) => count - 1));
    on('dragover');
    on('drop', (data) => {
      setDepth(0);
      takeDrop(data).catch(tellError);
    });
    return () => listening.abort();
  }, []);
  return depth > 0;
}
