// The command at the extremes: one second, ten hours, 10,000 clips, and two cores against one.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { ffmpeg, testAudio } from './support/audio.ts';
import { cached } from './support/cache.ts';
import { measure, measureInTurn, overtalk } from './support/measure.ts';
import { isWanted, modelFlags, settings } from './support/settings.ts';
import { printTable, USAGE_HEADER, usageCells } from './support/table.ts';

const HOUR = 3600;
const CLIP_SECONDS = 5;
const CLIP_COUNT = 10_000;

interface Job {
  name: string;
  seconds: number;
  input(): Promise<string>;
}

const detect = (...args: string[]) => overtalk('detect', '--format', 'json', ...modelFlags, ...args);
const wanted = (jobs: Job[]) => jobs.filter(({ name }) => isWanted(name));

const recording = (name: string, shape: Parameters<typeof testAudio>[0]): Job => ({
  name,
  seconds: shape.seconds,
  input: () => testAudio(shape),
});

const clips: Job = {
  name: '10,000 clips of 5 s',
  seconds: CLIP_COUNT * CLIP_SECONDS,
  async input() {
    const source = await testAudio({ seconds: HOUR });
    return cached(`clips-${CLIP_COUNT}`, (folder) => {
      mkdirSync(folder);
      const split = ['-t', String(clips.seconds), '-f', 'segment', '-segment_time', String(CLIP_SECONDS)];
      ffmpeg(['-stream_loop', '-1', '-i', source, ...split, join(folder, '%05d.wav')]);
    });
  },
};
const hour = recording('1 hour', { seconds: HOUR });
const tenHours = recording('10 hours', { seconds: 10 * HOUR });

const sizes: string[][] = [];
for (const { name, seconds, input } of wanted([recording('1 second', { seconds: 1 }), hour, tenHours, clips])) {
  const runs = seconds > HOUR ? 1 : settings.runs;
  sizes.push([name, ...usageCells(measure(detect(await input()), { runs }), seconds)]);
}
for (const { name, seconds, input } of wanted(
  [hour, tenHours].map((job) => ({ ...job, name: `${job.name}, \`--speakers auto\`` })),
)) {
  sizes.push([name, ...usageCells(measure(detect(await input(), '--speakers', 'auto'), { runs: 1 }), seconds)]);
}
printTable('Small and large jobs, 16 kHz WAV, on all cores', ['Input', ...USAGE_HEADER], sizes);

const mp3 = recording('1 hour of 44.1 kHz stereo MP3', { seconds: HOUR, rate: 44_100, channels: 2, format: 'mp3' });
const cores: string[][] = [];
for (const { name, seconds, input } of wanted([hour, tenHours, mp3, clips])) {
  const path = await input();
  const runs = seconds > HOUR ? 1 : settings.runs;
  const [one, two] = measureInTurn([detect(path, '--jobs', '1'), detect(path, '--jobs', '2')], { runs });
  const figures = [
    one.wallSeconds,
    two.wallSeconds,
    one.wallSeconds / two.wallSeconds,
    two.cpuSeconds / one.cpuSeconds,
  ];
  cores.push([name, ...figures.map((figure) => figure.toFixed(2))]);
}
printTable('Two cores against one', ['Input', 'Wall s, one', 'Wall s, two', 'Speed-up', 'CPU, two over one'], cores);
