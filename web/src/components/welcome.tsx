import sampleUrl from '../../../sample/conversation.opus?url';
import { OVERLAP_COLOUR } from '../../../src/report/charts/colours.ts';
import { takeFiles, takeTracks } from '../state/intake.ts';
import { tell } from '../state/notices.ts';
import { Button, FileButton } from './buttons.tsx';
import { MicrophoneButton } from './live-view.tsx';
import { StrayLabels } from './side-files.tsx';

async function takeSample(): Promise<void> {
  const response = await fetch(sampleUrl).catch(() => undefined);
  if (response?.ok) await takeFiles([new File([await response.blob()], 'conversation.opus')]);
  else tell('files', 'The sample could not be loaded. Check the connection and try again.');
}

export function Welcome() {
  return (
    <main class="welcome">
      <h1>
        Find where people <em>talk over</em> each other
      </h1>
      <p class="lead">In debates, calls, podcasts and meetings. It all runs in this tab: no audio is uploaded.</p>
      <div class="card dropzone">
        <TwoVoices />
        <h2>Drop audio or video here</h2>
        <p class="lead">WAV, MP3, FLAC, Ogg, M4A, MP4, WebM and more. One file or a whole folder.</p>
        <div class="actions">
          <FileButton look="primary" multiple onFiles={takeFiles}>
            Choose files
          </FileButton>
          <Button icon="play" onClick={takeSample}>
            Try the sample
          </Button>
          <FileButton icon="tracks" multiple onFiles={takeTracks}>
            One track per person
          </FileButton>
          <MicrophoneButton>Use the microphone</MicrophoneButton>
        </div>
      </div>
      <StrayLabels />
      <footer>
        <a href="licences.txt">Licences</a>
      </footer>
    </main>
  );
}

const BARS = 56;
/** The bars in which each of two people speaks. */
const TURNS = [(bar: number) => bar < 25 || bar >= 44, (bar: number) => bar >= 18 && bar < 48];

function TwoVoices() {
  const bars = Array.from({ length: BARS }, (_, bar) => bar);
  return (
    <svg class="two-voices" viewBox={`0 0 ${8 * BARS} 96`} aria-hidden="true">
      {TURNS.map((speaks, voice) =>
        bars.map((bar) => {
          const height = speaks(bar) ? 9 + 33 * Math.abs(Math.sin(0.9 * bar + voice) * Math.cos(0.37 * bar)) : 3;
          const fill = TURNS.every((other) => other(bar)) ? OVERLAP_COLOUR : undefined;
          const y = 23 + 50 * voice - height / 2;
          return <rect key={bar} x={8 * bar + 2} y={y} width={4} height={height} rx={2} fill={fill} />;
        }),
      )}
    </svg>
  );
}
