import { setFlagsFromString } from 'node:v8';
import { readTextFile } from '../../batch/text-file.ts';
import { withDiarization } from '../../detect/summarize.ts';
import { InputError, UsageError } from '../../errors.ts';
import { groupFiles } from '../../report/grouping.ts';
import { parseManifest } from '../../report/manifest.ts';
import { createReport } from '../../report/report.ts';
import { NOT_WHOLE, type Note, TRACKS, UNREADABLE } from '../../report/study.ts';
import type { OverlapResult, Turn } from '../../timeline/types.ts';
import { type DetectionFlags, detectRecordings, settingsOf } from '../detection.ts';
import { loadDiarization } from '../diarization.ts';
import { EXIT_FAILED_INPUT, warn } from '../failure.ts';
import { openOutput } from '../output.ts';
import { readInputs } from './inputs.ts';

/** Of each kind of note. The report itself names them all. */
const NAMED_IN_TERMINAL = 10;

export interface ReportFlags extends DetectionFlags {
  out?: string;
  force?: boolean;
  title: string;
  manifest?: string;
  groupBy?: string;
  diarization?: string;
  clips?: boolean;
  clipLimit?: number;
}

export async function runReport(
  named: readonly string[],
  flags: ReportFlags,
  wasTyped: (flag: string) => boolean,
): Promise<void> {
  checkFlags(flags);
  // The results are kept to the end, and by default V8 lets the heap grow to four times what is kept.
  setFlagsFromString('--heap-growing-percent=30');
  const { out, title, groupBy } = flags;
  const { recordings, stored, paths, audioOf } = await readInputs(named, flags);
  const setting = Object.keys(settingsOf(flags)).find(wasTyped);
  if (setting && recordings.length === 0) {
    const flag = setting.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    throw new UsageError(`--${flag} cannot change stored results; give it to detect, or report on the recordings`);
  }

  // Whatever can be wrong is found before the long wait for detection.
  const files = [...stored.map(({ file }) => file), ...recordings.map(({ path }) => path)];
  const manifest = flags.manifest ? { name: flags.manifest, text: readTextFile(flags.manifest) } : undefined;
  if (manifest && recordings.length > 0) groupFiles(files, [parseManifest(manifest.text, manifest.name)], groupBy);
  const listed = files.map((path) => ({ path }));
  const diarization = await loadDiarization(listed, listed, flags);
  const inputs = [...paths, ...files, flags.manifest, ...diarization.files];
  const output = out
    ? openOutput(out, { command: 'report', flags, inputs, knowsFormat: /\.html?$/i.test(out) })
    : undefined;

  const outcomes = [...stored];
  if (recordings.length > 0) for await (const outcome of detectRecordings(recordings, flags)) outcomes.push(outcome);
  if (outcomes.every((outcome) => 'error' in outcome)) {
    if (process.exitCode === EXIT_FAILED_INPUT) return;
    throw new InputError(named.join(', '), 'every recording in these results had failed');
  }

  const { html, notes } = await createReport(
    outcomes.map((outcome) => ('error' in outcome ? outcome : withSpeakers(outcome, diarization.turns))),
    {
      title,
      manifest,
      groupBy,
      clips: flags.clips && { megabytes: flags.clipLimit, source: ({ file }) => audioOf(file) },
    },
  );
  (output ?? process.stdout).write(html);
  output?.commit();
  // Detection has told of its own failures and losses as it went, and tracks are no cause for a warning.
  const told = [TRACKS, process.exitCode === EXIT_FAILED_INPUT && UNREADABLE, stored.length === 0 && NOT_WHOLE];
  for (const note of notes) if (!told.includes(note.heading)) printNote(note);
  if (out) console.log(`Wrote ${out}`);
}

function checkFlags({ out, manifest, groupBy, clips, clipLimit }: ReportFlags): void {
  if (!out && process.stdout.isTTY) throw new UsageError('say where to write the report, such as --out report.html');
  if (groupBy !== undefined && !manifest)
    throw new UsageError(`--group-by needs --manifest, a CSV file with the columns file and ${groupBy}`);
  if (clipLimit !== undefined && !clips) throw new UsageError('--clip-limit needs --clips');
}

function withSpeakers(result: OverlapResult, turnsByFile: ReadonlyMap<string, readonly Turn[]>): OverlapResult {
  const turns = turnsByFile.get(result.file);
  return turns ? withDiarization(result, turns) : result;
}

function printNote({ heading, items }: Note): void {
  const others = items.length - NAMED_IN_TERMINAL;
  const list = items.slice(0, NAMED_IN_TERMINAL).join('; ') + (others > 0 ? `; and ${others} more, in the report` : '');
  warn(`${heading[0].toLowerCase()}${heading.slice(1)}: ${list}`);
}
