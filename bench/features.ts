// What speakers, voices, transcripts and tracks cost, through the command and the library, on a short and a long input.
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  createOverlapDetector,
  type DetectOptions,
  detectOverlap,
  markTranscript,
  openTracks,
  readMono,
} from '../src/index.ts';
import { ffmpeg, testAudio } from './support/audio.ts';
import { cached } from './support/cache.ts';
import { cpuSecondsOf, measure, overtalk } from './support/measure.ts';
import { recordingsIn } from './support/references.ts';
import { required, settings, wantedEntries } from './support/settings.ts';
import { printTable } from './support/table.ts';

const RATE = 16000;
const PEOPLE = 4;
const WORDS_PER_SECOND = 3;

const readers = join(required('data'), 'voices');
const voices = await cached('voice-samples', (folder) => {
  mkdirSync(folder);
  for (const name of readdirSync(readers).sort().slice(0, PEOPLE))
    ffmpeg(['-i', recordingsIn(join(readers, name))[0], join(folder, `${name}.wav`)]);
});

/** As Whisper writes it, with a segment for each second. */
function transcriptOf(seconds: number): string {
  const wordAt = (start: number) => ({ word: ' word', start, end: start + 0.8 / WORDS_PER_SECOND });
  const segments = Array.from({ length: seconds }, (_, start) => ({
    start,
    end: start + 1,
    text: ' word'.repeat(WORDS_PER_SECOND),
    words: Array.from({ length: WORDS_PER_SECOND }, (_, word) => wordAt(start + word / WORDS_PER_SECOND)),
  }));
  return JSON.stringify({ segments });
}

async function listenLive(path: string, options: DetectOptions): Promise<void> {
  const [samples, live] = [await readMono(path, RATE), await createOverlapDetector({ sampleRate: RATE, ...options })];
  for (let at = 0; at < samples.length; at += RATE / 10) live.push(samples.subarray(at, at + RATE / 10));
  live.flush();
}

async function featuresOn(seconds: number): Promise<Record<string, { flags?: string[]; call(): Promise<unknown> }>> {
  const audio = await testAudio({ seconds });
  const text = transcriptOf(seconds);
  const transcript = await cached(`transcript-${seconds}s.json`, (path) => writeFileSync(path, text));
  // Other stretches of the meetings stand for other people, so all speak nearly all the time: the worst case.
  const tracks = await cached(`tracks-${seconds}s`, (folder) => {
    mkdirSync(folder);
    for (let track = 0; track < PEOPLE; track++) {
      const stretch = ['-ss', String((track * seconds) / 11), '-t', String(seconds)];
      ffmpeg(['-stream_loop', '1', '-i', audio, ...stretch, join(folder, `${track}.wav`)]);
    }
  });
  return {
    'Overlap alone': { flags: ['detect', audio], call: () => detectOverlap(audio) },
    '`--speakers auto`': {
      flags: ['detect', audio, '--speakers', 'auto'],
      call: () => detectOverlap(audio, { speakers: 'auto' }),
    },
    '`--voices`, four people': {
      flags: ['detect', audio, '--voices', voices],
      call: () => detectOverlap(audio, { voices }),
    },
    'The same live, in chunks of 0.1 s': { call: () => listenLive(audio, { voices }) },
    '`mark`, three words per second': {
      flags: ['mark', audio, '--transcript', transcript],
      call: async () => markTranscript(text, await detectOverlap(audio)),
    },
    '`--tracks`, four that all talk at once': {
      flags: ['detect', '--tracks', tracks, '--format', 'json'],
      call: async () => detectOverlap(await openTracks(recordingsIn(tracks)), { channels: 'separate' }),
    },
  };
}

const rows = new Map<string, string[]>();
for (const seconds of [30, settings.minutes * 60]) {
  for (const [name, { flags, call }] of wantedEntries(await featuresOn(seconds))) {
    const command = flags && measure(overtalk(...flags, ...(flags[0] === 'detect' ? ['--jobs', '1'] : [])));
    const cells = [command?.cpuSeconds.toFixed(2) ?? '', (await cpuSecondsOf(call)).toFixed(2)];
    rows.set(name, [...(rows.get(name) ?? [name]), ...cells]);
  }
}
const long = `${settings.minutes} min`;
printTable(
  'CPU seconds, on 16 kHz WAV',
  ['Feature', 'Command, 30 s', 'Library, 30 s', `Command, ${long}`, `Library, ${long}`],
  [...rows.values()],
);
