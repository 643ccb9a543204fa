import { openAudio } from '../../audio/open.ts';
import type { AudioInput } from '../../audio/types.ts';
import { monoBlocks } from '../../channels/mono.ts';
import { InputError } from '../../errors.ts';
import type { EnrolmentSettings, Voice } from '../cnmf/enrolment.ts';
import { VoiceLearner } from '../cnmf/learner.ts';
import { SAMPLE_RATE } from '../windowed/frames.ts';

export interface LearnOptions {
  /** Seconds after which the recording is left. */
  end?: number;
  onProgress?(fraction: number): void;
}

/** The voice with one more recording in it. `voice` stays as it was, so a recording that fails costs nothing. */
export async function learnRecording(
  voice: Voice,
  input: AudioInput,
  settings: EnrolmentSettings,
  { end, onProgress }: LearnOptions = {},
): Promise<Voice> {
  const audio = await openAudio(input, { preferredRate: SAMPLE_RATE, end });
  const learner = new VoiceLearner(voice, settings);
  let samples = 0;
  for await (const block of monoBlocks(audio, SAMPLE_RATE)) {
    learner.push(block);
    samples += block.length;
    if (audio.duration) onProgress?.(samples / SAMPLE_RATE / audio.duration);
  }
  const learned = learner.flush();
  if (learned.frames === voice.frames) throw new InputError(audio.name, 'there is no speech to learn from');
  return learned;
}
