import { existsSync } from 'node:fs';
import { findSpeakers, type SpeakerFolder } from '../../batch/find/speakers.ts';
import { OutputFile } from '../../batch/publish/output-file.ts';
import { printable } from '../../labels/names.ts';
import { formatClock, formatCount, formatTable } from '../../labels/numbers.ts';
import { encodeBases } from '../../paper/cnmf/bases-file.ts';
import { CNMF_METHODS, type Enrolment, type EnrolmentSettings, SPEAKERS_NEEDED } from '../../paper/cnmf/enrolment.ts';
import { enrollFolders } from '../../paper/enrolment/folders.ts';
import { startEnrolment } from '../../paper/enrolment/settings.ts';
import { STEP } from '../../paper/windowed/frames.ts';
import { reportFailedRecording, warn } from '../failure.ts';
import { ProgressBar, print } from '../progress.ts';

export interface EnrollFlags extends Partial<EnrolmentSettings> {
  out: string;
  jobs?: number;
}

export async function runEnroll(folder: string, { out, jobs, ...asked }: EnrollFlags): Promise<void> {
  const speakers = readSpeakers(folder);
  // Locked before it is read, so that no other run adds a speaker in between. Any other kind of file fails to be read.
  const file = new OutputFile(out);
  const before = await startEnrolment(existsSync(out) ? out : undefined, asked);
  const bar = new ProgressBar('Learning');
  try {
    const onProgress = (fraction: number) => bar.update(fraction);
    const after = await enrollFolders(before, speakers, { jobs, onProgress, onFailure: reportFailedRecording });
    if (after !== before) {
      file.write(await encodeBases(after));
      file.commit();
    }
    if (after.voices.length > 0) await print(describe(before, after, out));
  } finally {
    bar.clear();
    file.discard();
  }
}

function describe(before: Enrolment, after: Enrolment, out: string): string {
  const known = new Map(before.voices.map(({ name, files }) => [name, files.length]));
  const rows = after.voices.map(({ name, files, frames }) => [
    printable(name),
    String(files.length),
    String(files.length - (known.get(name) ?? 0)),
    formatClock(frames * STEP, 0),
  ]);
  const lines = [
    ...formatTable([['Speaker', 'Recordings', 'New', 'Speech'], ...rows]),
    '',
    `${printable(out)} ${after === before ? 'already held' : 'now holds'} ${formatCount(after.voices.length, 'speaker')}.`,
    ...CNMF_METHODS.filter((method) => !after.calibrations[method]).map(
      (method) => `${method} needs at least ${SPEAKERS_NEEDED[method]}.`,
    ),
  ];
  return `${lines.join('\n')}\n`;
}

export function readSpeakers(folder: string): SpeakerFolder[] {
  const { speakers, strays } = findSpeakers(folder);
  if (strays.length > 0) {
    warn(
      `${folder}: passing over ${formatCount(strays.length, 'recording')} in no speaker's sub-folder, such as ${strays[0]}`,
    );
  }
  return speakers;
}
