// The paper's methods and enrolment: the whole process on one thread.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { readMono } from '../src/audio/read.ts';
import { ALL_SPEAKERS, basesOf, speakerFolder } from './paper/speakers.ts';
import { testAudio } from './support/audio.ts';
import { measure, overtalk } from './support/measure.ts';
import { recordingsIn } from './support/references.ts';
import { isWanted, settings } from './support/settings.ts';
import { printTable, USAGE_HEADER, usageCells } from './support/table.ts';

const rows: string[][] = [];

async function timeDetection(method: string, minutes: number, speakers?: number): Promise<void> {
  const name = speakers ? `${method}, ${speakers} speakers` : method;
  if (!isWanted(name)) return;
  const file = await testAudio({ seconds: 60 * minutes });
  const bases = speakers ? ['--bases', await basesOf(speakers)] : [];
  const usage = measure(overtalk('detect', file, '--method', method, '--format', 'json', '--jobs', '1', ...bases));
  rows.push([name, String(minutes), ...usageCells(usage, 60 * minutes)]);
}

async function timeEnrolment(speakers: number, runs?: number): Promise<void> {
  const name = `enroll, ${speakers} speakers`;
  if (!isWanted(name)) return;
  const folder = await speakerFolder(speakers);
  let seconds = 0;
  for (const file of recordingsIn(folder)) seconds += (await readMono(file, 8000)).length / 8000;
  const out = join(settings.cache, 'timed.bases');
  const prepare = () => rmSync(out, { force: true });
  const usage = measure(overtalk('enroll', folder, '--out', out, '--jobs', '1'), { runs, prepare });
  rows.push([name, (seconds / 60).toFixed(0), ...usageCells(usage, seconds)]);
}

for (const method of ['pyknogram', 'pyknogram-linear', 'kurtosis', 'flatness', 'sapvr']) {
  await timeDetection(method, settings.minutes);
}
if (settings.data) {
  await timeDetection('cnmf-ratio', settings.minutes, 2);
  await timeDetection('cnmf-variance', 2, ALL_SPEAKERS);
  await timeEnrolment(2);
  await timeEnrolment(ALL_SPEAKERS, 1);
}

printTable('Detection in 16 kHz WAV, and enrolment from Opus', ['Task', 'Minutes', ...USAGE_HEADER], rows);
