// The files that the manual's examples use.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readMono } from '../../src/audio/read.ts';
import { encodeWav } from '../../src/audio/wav-writer.ts';
import { concatenate } from '../../src/dsp/arrays.ts';
import { readRttm, writeRttm } from '../../src/labels/rttm.ts';
import { SAMPLE, SAMPLE_RTTM } from '../support/data.ts';

const RATE = 16000;

const CORPUS = [
  { name: 'opening', year: 2016, start: 0, end: 7 },
  { name: 'bridge', year: 2016, start: 7, end: 14 },
  { name: 'flood', year: 2020, start: 14, end: 21 },
  { name: 'closing', year: 2020, start: 21, end: 28 },
];

const VOICES = { ann: 'slt', bob: 'rms', cal: 'awb' };
const SENTENCES = [
  'The ferry leaves the harbour at nine every morning.',
  'We painted the kitchen yellow over the weekend.',
  'Nobody knew where the old library key had gone.',
  'A little rain would be good for the garden now.',
];

/** Fills a folder with debate.{wav,mp3,rttm,json}, manifest.jsonl, call.wav, episode/, corpus/ and speakers/. */
export async function makePlayground(folder) {
  const save = (name, content) => writeFileSync(join(folder, name), content);
  const saveAudio = (name, samples) => save(name, encodeWav({ sampleRate: RATE, samples }));
  const debate = await readMono(SAMPLE, RATE);
  const turns = readRttm(readFileSync(SAMPLE_RTTM, 'utf8')).get('conversation');

  mkdirSync(join(folder, 'corpus'), { recursive: true });
  saveAudio('debate.wav', debate);
  save('debate.rttm', writeRttm('debate', turns));
  save('debate.json', '{"segments": [{"start": 1.0, "end": 2.0, "text": "Good evening."}]}\n');
  const rowAt = (offset) => `${JSON.stringify({ audio_filepath: 'debate.wav', offset, duration: 5 })}\n`;
  save('manifest.jsonl', [0, 8, 13].map(rowAt).join(''));
  execFileSync('ffmpeg', ['-v', 'error', '-i', 'debate.wav', 'debate.mp3'], { cwd: folder });

  for (const { name, start, end } of CORPUS) {
    const inside = turns
      .map((turn) => ({ ...turn, start: Math.max(start, turn.start) - start, end: Math.min(end, turn.end) - start }))
      .filter((turn) => turn.end > turn.start);
    saveAudio(`corpus/${name}.wav`, debate.subarray(start * RATE, end * RATE));
    save(`corpus/${name}.rttm`, writeRttm(name, inside));
  }
  save('corpus/manifest.csv', `file,year\n${CORPUS.map(({ name, year }) => `${name}.wav,${year}\n`).join('')}`);

  for (const [speaker, voice] of Object.entries(VOICES)) {
    mkdirSync(join(folder, 'speakers', speaker), { recursive: true });
    for (const [index, text] of SENTENCES.entries()) {
      execFileSync('flite', ['-voice', voice, '-t', text, '-o', `speakers/${speaker}/${index + 1}.wav`], {
        cwd: folder,
      });
    }
  }

  const [agent, caller] = await Promise.all(
    ['ann/1', 'bob/2'].map((name) => readMono(join(folder, `speakers/${name}.wav`), RATE)),
  );
  const waiting = (speech) => new Float32Array(speech.length - RATE);
  const sides = [concatenate([agent, waiting(caller)]), concatenate([waiting(agent), caller])];
  saveAudio('call.wav', sides);
  mkdirSync(join(folder, 'episode'));
  saveAudio('episode/Ann.wav', sides[0]);
  saveAudio('episode/Bob.wav', sides[1]);
}
