// How every command opens its `--out`.
import { extname } from 'node:path';
import { hasRecordingExtension } from '../audio/extensions.ts';
import { sideFilesOf } from '../batch/find/recordings.ts';
import { refuseToOverwrite } from '../batch/publish/guard.ts';
import { OutputFile } from '../batch/publish/output-file.ts';
import { UsageError } from '../errors.ts';
import type { DetectionFlags } from './detection.ts';

/** Formats that are not text, so that no `--format` fits them. */
const BINARY =
  /^\.(xls[xmb]?|ods|numbers|docx?|odt|pages|pptx?|pdf|png|jpe?g|gif|webp|zip|gz|bz2|xz|zst|tar|tgz|7z|parquet|arrow|feather|sqlite3?|db|np[yz]|pkl|pickle|h5|hdf5|mat|rds|rdata|sav|dta|aup3?|sesx|prproj|drp)$/i;
/** Text formats, of this or other programs. An extension that is not here, such as .log, says nothing. */
const TEXT =
  /^\.(html?|svg|[tc]sv|jsonl?|ndjson|ya?ml|toml|xml|fcpxml|rtf|tex|srt|vtt|ass|ssa|ttml|lrc|cue|edl|rpp|otio|rttm|uem|ctm|stm|lab|trs|cha|exb|eaf|textgrid)$/i;

export interface OutputRequest {
  readonly command: string;
  /** The files that `--list`, `--model`, `--bases` and `--voices` name count as inputs. */
  readonly flags: Pick<DetectionFlags, 'model' | 'bases' | 'voices'> & { list?: string; force?: boolean };
  /** Every other file that the command reads. */
  readonly inputs: readonly (string | undefined)[];
  /** Whether the format is settled, by `--format` or by an extension that the command knows. */
  readonly knowsFormat: boolean;
  /** Whether the command gzips an output whose name ends in .gz. */
  readonly compresses?: boolean;
  readonly mayBeEqual?: boolean;
}

/** Opens and locks a text output, or throws. Call it before the work, and `commit` after. */
export function openOutput(
  out: string,
  { command, flags, inputs, knowsFormat, compresses, mayBeEqual }: OutputRequest,
): OutputFile {
  refuseToOverwrite([out], [...inputs, flags.list, ...sideFilesOf(flags)]);
  checkOutputName(compresses ? out.replace(/\.gz$/i, '') : out, command, knowsFormat);
  return new OutputFile(out, { author: command, force: flags.force, mayBeEqual });
}

/** Refuses a name that promises what the file would not hold. */
export function checkOutputName(out: string, command: string, knowsFormat: boolean): void {
  const extension = /[/\\]$/.test(out) ? '' : extname(out);
  // In `--out *.wav`, the shell makes the first recording the output.
  if (hasRecordingExtension(out)) throw new UsageError(`${out}: --out names a recording, but ${command} writes text`);
  if (BINARY.test(extension) || (TEXT.test(extension) && !knowsFormat)) {
    throw new UsageError(`${out}: ${command} does not write ${extension} files; see overtalk ${command} --help`);
  }
}
