// Makes sample/conversation.opus and its RTTM. It needs flite and ffmpeg on the PATH.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readMono } from '../src/audio/read.ts';
import { encodeWav } from '../src/audio/wav-writer.ts';
import { rootMeanSquare } from '../src/dsp/arrays.ts';
import { writeRttm } from '../src/labels/rttm.ts';
import { Random } from '../src/random.ts';
import type { Turn } from '../src/timeline/types.ts';

const SAMPLE_RATE = 16000;
const VOICES = { Ada: 'slt', Ben: 'rms', Cal: 'awb' };
/** RMS levels: speech at −24 dB, over a room's hiss at −66 dB. */
const SPEECH_LEVEL = 0.063;
const NOISE_LEVEL = 0.0005;
const CLOSING_SECONDS = 0.5;

interface Line {
  speaker: keyof typeof VOICES;
  /** Seconds from the end of all earlier lines. A negative value interrupts. */
  after: number;
  text: string;
}

const SCRIPT: Line[] = [
  { speaker: 'Ada', after: 0.4, text: 'So the question tonight is whether we should close the old bridge to cars.' },
  {
    speaker: 'Ben',
    after: 0.35,
    text: 'I think we should. It was built for horses, and every winter the repairs cost us more than the year before.',
  },
  {
    speaker: 'Cal',
    after: -1.7,
    text: 'Oh come on, you know very well that the shops on the north side would never survive it.',
  },
  { speaker: 'Ada', after: 0.4, text: 'Is there any evidence for that?' },
  {
    speaker: 'Cal',
    after: 0.3,
    text: 'Look at what happened last summer, when it was shut for only a month and nobody came.',
  },
  { speaker: 'Ada', after: -1.4, text: 'But that was during the flood, so it is hardly a fair comparison, is it?' },
  { speaker: 'Ben', after: -2, text: 'Exactly, that is what I have been saying all along.' },
  { speaker: 'Ada', after: 0.5, text: 'One at a time, please. We will be right back.' },
];

/** The line at a set level, without the silence around it. */
async function speak({ speaker, text }: Line): Promise<Float32Array> {
  const folder = mkdtempSync(join(tmpdir(), 'overtalk-'));
  const wav = join(folder, 'line.wav');
  execFileSync('flite', ['-voice', VOICES[speaker], '-t', text, '-o', wav]);
  const voice = await readMono(wav, SAMPLE_RATE);
  rmSync(folder, { recursive: true });
  const level = rootMeanSquare(voice);
  const isAudible = (value: number) => Math.abs(value) > level / 8;
  return voice
    .slice(voice.findIndex(isAudible), voice.findLastIndex(isAudible))
    .map((value) => (value * SPEECH_LEVEL) / level);
}

const turns: (Turn & { voice: Float32Array })[] = [];
let end = 0;
for (const line of SCRIPT) {
  const voice = await speak(line);
  const start = end + line.after;
  turns.push({ start, end: start + voice.length / SAMPLE_RATE, speaker: line.speaker, voice });
  end = Math.max(...turns.map((turn) => turn.end));
}

const random = new Random(1);
const length = Math.round((end + CLOSING_SECONDS) * SAMPLE_RATE);
const samples = Float32Array.from({ length }, () => random.normal(0, NOISE_LEVEL));
for (const { start, voice } of turns) {
  const offset = Math.round(start * SAMPLE_RATE);
  for (const [index, value] of voice.entries()) samples[offset + index] += value;
}

const OPUS = '-y -v error -i - -c:a libopus -b:a 24k -fflags +bitexact -flags:a +bitexact'.split(' ');
execFileSync('ffmpeg', [...OPUS, 'sample/conversation.opus'], {
  input: encodeWav({ sampleRate: SAMPLE_RATE, samples }),
});
writeFileSync('sample/conversation.rttm', writeRttm('conversation', turns));
