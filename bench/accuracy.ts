// Accuracy and calibration on real meetings, and false alarms on read speech.
import { dirname, join } from 'node:path';
import { sum } from 'd3-array';
import { groupByKey } from '../src/groups.ts';
import { stemOf } from '../src/labels/names.ts';
import { formatPercent } from '../src/labels/numbers.ts';
import { CALIBRATION_BINS, calibrate } from './accuracy/calibration.ts';
import { ACCURACY_HEADER, accuracyCells, type Trial, withInterval } from './accuracy/figures.ts';
import { ffmpeg } from './support/audio.ts';
import { cached } from './support/cache.ts';
import { readTruths, recordingsIn } from './support/references.ts';
import { isWanted, required } from './support/settings.ts';
import { loadSystems, type System } from './support/systems.ts';
import { printTable } from './support/table.ts';

const data = required('data');
const systems = await loadSystems();
const meetings = recordingsIn(join(data, 'meetings'));

/** A system's results on the meetings, against each kind of label. */
async function runTrials(system: System, files: string[]): Promise<Record<'word' | 'tight', Trial[]>> {
  const results = await system.detectAll(files);
  const against = (folder: string) =>
    readTruths(meetings, join(data, folder)).map((truth, index) => ({ truth, result: results[index] }));
  return { word: against('meetings'), tight: against('meetings-tight') };
}

async function reportMeetings(rate: string, files: string[]): Promise<void> {
  const rows: string[][] = [];
  for (const system of systems) {
    for (const [labels, trials] of Object.entries(await runTrials(system, files))) {
      rows.push([`${system.name}, ${labels} labels`, ...accuracyCells(trials)]);
    }
  }
  printTable(`Meetings at ${rate}, in percent, with 95% intervals`, ['System', ...ACCURACY_HEADER], rows);
}

async function reportCalibration(): Promise<void> {
  const edge = (bin: number) => (bin / CALIBRATION_BINS).toFixed(1);
  const rows = Array.from({ length: CALIBRATION_BINS }, (_, bin) => [`${edge(bin)} to ${edge(bin + 1)}`]);
  for (const system of systems) {
    for (const [bin, { seconds, overlapped }] of calibrate((await runTrials(system, meetings)).word).entries()) {
      rows[bin].push(formatPercent(overlapped), seconds.toFixed(0));
    }
  }
  const header = systems.flatMap(({ name }) => [`${name} overlapped`, `${name} seconds`]);
  printTable('Calibration against the word labels', ['Score', ...header], rows);
}

async function reportVoices(): Promise<void> {
  const bySpeaker = groupByKey(recordingsIn(join(data, 'voices')).map((file) => [dirname(file), file]));
  const rows: string[][] = [];
  for (const system of systems) {
    const speakers: { flagged: number; all: number }[] = [];
    for (const files of bySpeaker.values()) {
      const results = await system.detectAll(files);
      speakers.push({
        flagged: sum(results, (one) => one.overlapSeconds),
        all: sum(results, (one) => one.duration),
      });
    }
    const share = (sample: Readonly<typeof speakers>) =>
      sum(sample, (one) => one.flagged) / sum(sample, (one) => one.all);
    rows.push([system.name, withInterval(speakers, share, 2)]);
  }
  printTable('One reader at a time, with 95% intervals over readers', ['System', 'Percent of the time flagged'], rows);
}

const at8kHz = (file: string) => cached(`8khz/${stemOf(file)}.wav`, (to) => ffmpeg(['-i', file, '-ar', '8000', to]));

if (isWanted('16khz')) await reportMeetings('16 kHz', meetings);
if (isWanted('8khz')) await reportMeetings('8 kHz', await Promise.all(meetings.map(at8kHz)));
if (isWanted('calibration')) await reportCalibration();
if (isWanted('voices')) await reportVoices();
