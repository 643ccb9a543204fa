import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, extname, join, relative, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { AtomicFile, writeAtomically } from '../../batch/atomic.ts';
import type { RecordingOutcome } from '../../batch/detect-many.ts';
import { isFolder } from '../../batch/find/inputs.ts';
import { InputError, UsageError } from '../../errors.ts';
import type { FormatOptions, OutputFormat } from '../../labels/format.ts';
import { FORMATS, findFormat } from '../../labels/registry.ts';
import { corpusTotals } from '../../labels/text.ts';
import { withFile } from '../../system-errors.ts';
import { Totals } from '../../timeline/statistics.ts';
import { reportFailure } from '../failure.ts';
import { print } from '../progress.ts';
import { shardSuffix } from '../shard.ts';
import type { DetectRequest } from './flags.ts';
import type { Recording } from './recordings.ts';

/** A file that holds the recording, or its first track. */
const audioOf = ({ path, tracks }: Recording): string => tracks?.[0].path ?? path;

/** Where results go: standard output, one file, or a folder with a file a recording. */
export class Output {
  /** Every file that may be written. */
  readonly paths: readonly string[];
  readonly #request: DetectRequest;
  readonly #format: OutputFormat;
  readonly #folder: string | undefined;
  readonly #totals: Totals;
  #file: AtomicFile | undefined;
  #header: string;

  constructor(recordings: readonly Recording[], request: DetectRequest) {
    const { out, format, shard } = request;
    this.#request = request;
    this.#totals = new Totals(request.channelNames);
    this.#format = FORMATS[format];
    this.#header = this.#format.header ?? '';
    const needsFolder = !this.#format.shareable && (recordings.length > 1 || shard !== undefined);
    const mayBeFolder = out && !existsSync(out) && !findFormat(extname(out));
    const wantsFolder = out && (out.endsWith('/') || out.endsWith(sep) || isFolder(out));
    this.#folder = wantsFolder || (needsFolder && mayBeFolder) ? out : undefined;
    if (needsFolder && !this.#folder) throw new UsageError(`${format} holds one recording a file; give --out a folder`);
    this.paths = this.#folder ? recordings.map((recording) => this.#pathOf(recording)) : out ? [out] : [];
  }

  /** Where finished work is noted. There is no such place beside standard output or a device. */
  get journalPath(): string | undefined {
    const { out, shard } = this.#request;
    if (this.#folder) return join(this.#folder, `.overtalk${shardSuffix(shard)}.journal`);
    const isDevice = out && withFile(out, () => statSync(out, { throwIfNoEntry: false })?.isFile() === false);
    return out && !isDevice ? `${out}.journal` : undefined;
  }

  /** Fails early on a file that cannot be written. */
  open(options?: { resumable: boolean }): void {
    const { out } = this.#request;
    if (out && !this.#folder) this.#file = new AtomicFile(out, options);
  }

  async write(recording: Recording, outcome: RecordingOutcome): Promise<void> {
    const failed = 'error' in outcome;
    const text = failed
      ? this.#format.writeFailure?.(outcome)
      : this.#format.write(outcome, this.#optionsFor(recording));
    this.#totals.add(outcome);
    if (!this.#folder) await this.append(text ?? '');
    else if (!failed) this.#writeOwnFile(recording, this.#header + text);
  }

  /** The user did not choose this name, and beside the recording it is where reference labels and transcripts lie. */
  #writeOwnFile(recording: Recording, text: string): void {
    const path = this.#pathOf(recording);
    const isTaken = existsSync(path) && realpathSync(dirname(path)) === realpathSync(dirname(audioOf(recording)));
    if (isTaken && withFile(path, () => readFileSync(path, 'utf8')) !== text) {
      reportFailure(
        new InputError(path, 'this file lies beside its recording, so it is kept; remove it or choose another --out'),
      );
    } else writeAtomically(path, text);
  }

  /** Adds text to the one file or to standard output. */
  async append(text: string): Promise<void> {
    const whole = this.#header + text;
    this.#header = '';
    if (this.#file) this.#file.write(whole);
    else await print(whole);
  }

  async finish(): Promise<void> {
    const { recordings, failures } = this.#totals;
    if (this.#folder) return;
    await this.append(this.#request.format === 'text' && recordings + failures > 1 ? corpusTotals(this.#totals) : '');
    // A run in which everything failed leaves earlier results alone.
    if (recordings > 0 || failures === 0) this.#file?.commit();
    else this.#file?.discard();
  }

  #pathOf({ outputName }: Recording): string {
    return this.#folder ? join(this.#folder, outputName + this.#format.extension) : (this.#request.out ?? '');
  }

  #optionsFor(recording: Recording): FormatOptions {
    const { regions, format } = this.#request;
    if (format !== 'elan') return { regions, id: recording.id };
    const source = audioOf(recording);
    const steps = relative(dirname(this.#pathOf(recording)), source).split(sep);
    const media = { absolute: pathToFileURL(source).href, relative: `./${steps.map(encodeURIComponent).join('/')}` };
    return { regions, id: recording.id, media };
  }
}
