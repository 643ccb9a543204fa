// Plays through the library's decoders. An <audio> element seeks only roughly in an MP3, and knows fewer formats.
import { signal } from '@preact/signals';
import { messageOf } from '../../../src/errors.ts';
import type { Span } from '../../../src/timeline/types.ts';
import { Engine } from '../worker/engine.ts';
import { dismiss, tell } from './notices.ts';
import { type Recording, selected } from './recording.ts';

/** Seconds that are decoded at a time, while the piece before plays. */
const PIECE_SECONDS = 10;

const engine = new Engine();
let context: AudioContext | undefined;
let playback: { output: GainNode; frame?: number } | undefined;

export const isPlaying = signal(false);

export function pause(): void {
  playback?.output.disconnect();
  cancelAnimationFrame(playback?.frame ?? 0);
  playback = undefined;
  isPlaying.value = false;
}

/** Moves the recording's playhead as it goes. */
export function play(recording: Recording, span: Span): void {
  pause();
  dismiss('playback');
  recording.place.playhead.value = span.start;
  stream(recording, span).catch((error) => {
    pause();
    tell('playback', messageOf(error), { holds: () => selected.value === recording });
  });
}

async function stream({ sound, place: { playhead } }: Recording, { start, end }: Span): Promise<void> {
  context ??= new AudioContext();
  const clock = context;
  const own: typeof playback = { output: new GainNode(clock) };
  own.output.connect(clock.destination);
  playback = own;
  const isCurrent = () => playback === own;
  isPlaying.value = true;
  await clock.resume();

  /** The clock's time at which the recording's time 0 would have played. */
  let origin = -Infinity;
  const advance = () => {
    playhead.value = Math.min(end, Math.max(playhead.peek(), clock.currentTime - origin));
    own.frame = requestAnimationFrame(advance);
  };
  let previous: Promise<unknown> | undefined;
  for (let from = start; from < end; from += PIECE_SECONDS) {
    const piece = { start: from, end: Math.min(end, from + PIECE_SECONDS) };
    const audio = await engine.runInTurn(isCurrent, (tasks) => tasks.readSound(sound.peek(), piece));
    if (!isCurrent() || !audio?.samples[0].length) break;
    const { sampleRate, samples } = audio;
    const buffer = new AudioBuffer({ sampleRate, length: samples[0].length, numberOfChannels: samples.length });
    for (const [channel, values] of samples.entries()) buffer.getChannelData(channel).set(values);
    const source = new AudioBufferSourceNode(clock, { buffer });
    source.connect(own.output);
    origin = Math.max(origin, clock.currentTime - from);
    source.start(origin + from);
    if (from === start) advance();
    const ended = new Promise((resolve) => source.addEventListener('ended', resolve));
    await previous;
    previous = ended;
  }
  await previous;
  if (!isCurrent()) return;
  pause();
  playhead.value = end;
}
