import { computed, effect, signal } from '@preact/signals';
import { DEFAULT_METHOD } from '../../../src/detect/methods.ts';
import { summarize } from '../../../src/detect/summarize.ts';
import { messageOf } from '../../../src/errors.ts';
import { FrameQueue } from '../../../src/timeline/frames.ts';
import captureUrl from '../worker/capture.ts?worker&url';
import { Engine } from '../worker/engine.ts';
import type { Detection, Hearing } from '../worker/hear.ts';
import { PeakMeter } from '../worker/peaks.ts';
import { dismiss, tell } from './notices.ts';
import { selected } from './recording.ts';
import { detection, thresholds } from './settings.ts';

/** A browser's voice processing suppresses the second talker, who is the one to be found. */
const UNPROCESSED = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };

const REFUSALS: Record<string, string> = {
  NotAllowedError: 'The browser did not allow the microphone. Allow it in the address bar, and try again.',
  NotFoundError: 'No microphone was found.',
  NotReadableError: 'The microphone could not be opened. Another program may be using it.',
};

/** `stopped` keeps the last picture on screen. */
export const microphone = signal<'off' | 'on' | 'stopped'>('off');

/** Scores and the waveform's outline so far. The audio itself is not kept. */
export const live = signal<Pick<Hearing, 'analysis' | 'peaks'> & { seconds: number; delay: number }>();

export const liveResult = computed(() => {
  const analysis = live.value?.analysis;
  return analysis && summarize(analysis, { threshold: thresholds.value[analysis.method] });
});

/** Figures from before are shown again, and not lost to a new start. */
export function showMicrophone(): void {
  microphone.value = live.value ? 'stopped' : 'on';
}

// A recording that is added comes into view.
effect(() => {
  if (selected.value) microphone.value = 'off';
});

// Listening starts afresh whenever the method changes.
effect(() => {
  if (microphone.value !== 'on') return;
  live.value = undefined;
  dismiss('microphone');
  if (!detection.value) return;
  const session = new AbortController();
  listen(detection.value, session.signal).catch((error) => {
    if (session.signal.aborted) return;
    microphone.value = 'stopped';
    const text = REFUSALS[error?.name] ?? `The microphone stopped: ${messageOf(error)}`;
    tell('microphone', text, { holds: () => microphone.value === 'stopped' });
  });
  return () => session.abort();
});

/** Settles only by failing. Everything is released when `stop` is aborted. */
async function listen({ method = DEFAULT_METHOD, bases }: Detection, stop: AbortSignal): Promise<void> {
  if (!navigator.mediaDevices) throw new Error('a browser offers it only to pages on HTTPS or on this computer');
  const onStop = (release: () => unknown) => (stop.aborted ? release() : stop.addEventListener('abort', release));
  const context = new AudioContext();
  onStop(() => context.close());
  const stream = await navigator.mediaDevices.getUserMedia({ audio: UNPROCESSED });
  const [track] = stream.getTracks();
  onStop(() => track.stop());
  stop.throwIfAborted();

  const { sampleRate } = context;
  const engine = new Engine();
  onStop(() => engine.stop());
  const detector = await engine.run((tasks) => tasks.follow({ method, bases, sampleRate }));
  const [step, own, delay] = await Promise.all([detector.step, detector.threshold, detector.delay]);
  await context.audioWorklet.addModule(captureUrl);
  const mono = { channelCount: 1, channelCountMode: 'explicit', numberOfOutputs: 0 } as const;
  const capture = new AudioWorkletNode(context, 'capture', mono);
  context.createMediaStreamSource(stream).connect(capture);

  const meter = new PeakMeter(sampleRate, 1);
  const scored = new FrameQueue();
  let seconds = 0;
  const take = async (samples: Float32Array) => {
    const { scores, speech } = await detector.push(samples);
    if (stop.aborted) return;
    meter.push([samples]);
    scored.push({ overlap: scores, speech });
    seconds += samples.length / sampleRate;
    const layout = { file: 'microphone', method, step, threshold: own, truncated: false };
    const analysis = { ...layout, duration: scored.end * step, frames: scored.frames };
    live.value = { analysis, peaks: meter.peaks, seconds, delay };
  };
  await new Promise((_, reject) => {
    capture.port.onmessage = ({ data }) => take(data).catch(reject);
    track.onended = () => reject(new Error('it was disconnected'));
  });
}
