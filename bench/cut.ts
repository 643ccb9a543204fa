// The whole `cut` process on a long recording, beside `detect` on the same file.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type AudioShape, testAudio } from './support/audio.ts';
import { measureInTurn, overtalk } from './support/measure.ts';
import { settings, wantedEntries } from './support/settings.ts';
import { printTable, USAGE_HEADER, usageCells } from './support/table.ts';

const RECORDINGS: Record<string, Omit<AudioShape, 'seconds'>> = {
  '16 kHz mono WAV': {},
  '44.1 kHz stereo WAV': { rate: 44100, channels: 2 },
  '44.1 kHz stereo MP3': { rate: 44100, channels: 2, format: 'mp3' },
};

const seconds = settings.minutes * 60;
const out = mkdtempSync(join(tmpdir(), 'overtalk-'));
const removeOutput = () => rmSync(out, { recursive: true, force: true });
const rows: string[][] = [];
for (const [name, shape] of wantedEntries(RECORDINGS)) {
  const file = await testAudio({ ...shape, seconds });
  const commands = {
    detect: overtalk('detect', file),
    cut: overtalk('cut', file, '--out', out),
    'cut --join': overtalk('cut', file, '--out', out, '--join'),
  };
  const usages = measureInTurn(Object.values(commands), { prepare: removeOutput });
  rows.push(...Object.keys(commands).map((command, i) => [`${command}, ${name}`, ...usageCells(usages[i], seconds)]));
}
removeOutput();
printTable(`Cutting ${settings.minutes} minutes, whole process, all cores`, ['Command', ...USAGE_HEADER], rows);
