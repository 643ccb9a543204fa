import { existsSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { RecordingOutcome } from '../../batch/detect-many.ts';
import { isFolder, placeOf, realPathOf, statsOf } from '../../batch/find/inputs.ts';
import { filesOf, type Source, shardSuffix, sideFilesOf } from '../../batch/find/recordings.ts';
import type { Drafts } from '../../batch/publish/drafts.ts';
import type { OutputFile } from '../../batch/publish/output-file.ts';
import { failureOf, InputError, UsageError } from '../../errors.ts';
import type { FormatOptions, OutputFormat } from '../../labels/format.ts';
import { FORMATS, formatOfFile } from '../../labels/registry.ts';
import { corpusTotals } from '../../labels/text.ts';
import { Totals } from '../../timeline/statistics.ts';
import type { OverlapSegment } from '../../timeline/types.ts';
import { reportFailure } from '../failure.ts';
import { print } from '../progress.ts';
import { type DetectRequest, STANDARD_INPUT } from './flags.ts';

export interface Recording extends Source {
  /** Its name in label files. */
  readonly id: string;
  /** Its place in an output folder, without an extension. */
  readonly outputName: string;
}

/** Where results go: standard output, one file, or a folder with a file for each recording. */
export class Output {
  readonly #recordings: readonly Recording[];
  readonly #request: DetectRequest;
  readonly #format: OutputFormat;
  readonly #folder: string | undefined;
  readonly #totals: Totals;
  #file: OutputFile | undefined;
  /** The part of the output folder that was last written to. */
  #current: { folder: string; real: string; drafts?: Drafts } | undefined;
  #header: string;

  constructor(recordings: readonly Recording[], request: DetectRequest) {
    const { out, format, shard } = request;
    this.#recordings = recordings;
    this.#request = request;
    this.#totals = new Totals(
      !request.diarization && Boolean(request.channelNames ?? request.voices ?? request.tracks),
    );
    this.#format = FORMATS[format];
    this.#header = this.#format.header ?? '';
    const needsFolder = !this.#format.shareable && (recordings.length > 1 || shard !== undefined);
    const mayBeFolder = out && !existsSync(out) && !formatOfFile(out);
    const wantsFolder = out && (out.endsWith('/') || out.endsWith(sep) || isFolder(out));
    this.#folder = wantsFolder || (needsFolder && mayBeFolder) ? out : undefined;
    if (needsFolder && !this.#folder)
      throw new UsageError(
        `${format} holds one recording per file; give --out a folder, or --tracks if each file is one person`,
      );
  }

  /** Where finished work is noted. There is no such place beside standard output or a device. */
  get journalPath(): string | undefined {
    const { out, shard } = this.#request;
    if (this.#folder) return join(this.#folder, `.overtalk${shardSuffix(shard)}.journal`);
    return out && statsOf(out)?.isFile() !== false ? `${out}.journal` : undefined;
  }

  /** Fails early on an output that cannot or may not be written. */
  async open(inputs: readonly string[]): Promise<void> {
    const flags = this.#request;
    if (!flags.out) return;
    const { openingOf, refuseToOverwrite } = await import('../../batch/publish/guard.ts');
    if (this.#folder) {
      const paths = this.#recordings.map((recording) => this.#pathOf(recording));
      refuseToOverwrite(paths, [...inputs, flags.list, ...sideFilesOf(flags)]);
    } else {
      const { openOutput } = await import('../output.ts');
      // A corpus is heard on the chance that its result is there already only if that looks likely, and a stream never.
      const isWorthHearing =
        this.#recordings.length === 1 || /^SPEAKER .* (overlap|clean) <NA>/.test(openingOf(flags.out));
      const mayBeEqual = isWorthHearing && this.#recordings[0]?.path !== STANDARD_INPUT;
      this.#file = openOutput(flags.out, {
        command: 'detect',
        flags,
        inputs,
        knowsFormat: flags.knowsFormat,
        mayBeEqual,
      });
    }
  }

  /** A live run has written the segments already, so only the format's closing lines are left. */
  async write(outcome: RecordingOutcome, recording?: Recording): Promise<void> {
    if ('error' in outcome) {
      this.#totals.add(outcome);
      if (!this.#folder) await this.#append(this.#format.writeFailure?.(outcome));
      return;
    }
    let text: string | undefined;
    try {
      text = this.#format[this.#request.live ? 'writeEnd' : 'write']?.(outcome, this.#optionsFor(recording));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      reportFailure(error);
      return this.write(failureOf(outcome.file, error));
    }
    this.#totals.add(outcome);
    await (this.#folder && recording ? this.#writeOwnFile(recording, this.#header + text) : this.#append(text));
  }

  writeSegment(segment: OverlapSegment, { path, id }: Recording): Promise<void> {
    return this.#append(this.#format.writeSegment?.(segment, { file: path, id }));
  }

  /** The file belongs to its recording, so that a namesake from another folder cannot replace it in a later run. */
  async #writeOwnFile(recording: Recording, text: string): Promise<void> {
    const { writeAtomically } = await import('../../batch/publish/output-file.ts');
    const { Drafts } = await import('../../batch/publish/drafts.ts');
    const { force, shard } = this.#request;
    const path = this.#pathOf(recording);
    const folder = dirname(path);
    try {
      if (this.#current?.folder !== folder) {
        this.#current?.drafts?.close();
        this.#current = undefined;
        // Runs of one recording each may share a folder, so they lock only their own file.
        const drafts =
          this.#recordings.length > 1 ? new Drafts(join(folder, `results${shardSuffix(shard)}`)) : undefined;
        this.#current = { folder, real: realPathOf(folder), drafts };
      }
      const { real, drafts } = this.#current;
      const author = `detect ${relative(real, placeOf(recording.path))}`;
      writeAtomically(path, text, { author, force, drafts, mayBeEqual: true });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      reportFailure(error);
    }
  }

  /** Adds text to the one file or to standard output. */
  async #append(text = ''): Promise<void> {
    const whole = this.#header + text;
    this.#header = '';
    if (this.#file) this.#file.write(whole);
    else await print(whole);
  }

  async finish(): Promise<void> {
    const { recordings, failures } = this.#totals;
    if (this.#folder) return;
    await this.#append(this.#request.format === 'text' && recordings + failures > 1 ? corpusTotals(this.#totals) : '');
    // A run in which everything failed leaves earlier results alone.
    if (recordings > 0 || failures === 0) this.#file?.commit();
    else this.#file?.discard();
  }

  #pathOf({ outputName }: Recording): string {
    return this.#folder ? join(this.#folder, outputName + this.#format.extension) : (this.#request.out ?? '');
  }

  #optionsFor(recording: Recording | undefined): FormatOptions {
    const { format, regions, frameRate, startTimecode, channelNames } = this.#request;
    const options = { regions, frameRate, startTimecode, channelNames, id: recording?.id };
    if (!recording || (format !== 'elan' && format !== 'premiere')) return options;
    const [source] = filesOf(recording);
    const steps = relative(dirname(this.#pathOf(recording)), source).split(sep);
    const media = { absolute: pathToFileURL(source).href, relative: `./${steps.map(encodeURIComponent).join('/')}` };
    return { ...options, media };
  }
}
