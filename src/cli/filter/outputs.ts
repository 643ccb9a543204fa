// A manifest, and the files that what is left of it goes to.
import { existsSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { KaldiFolder } from '../../batch/filter/kaldi.ts';
import { isGzipped, PathFinder, type Row } from '../../batch/filter/rows.ts';
import type { Verdict } from '../../batch/filter/screen.ts';
import { openTable } from '../../batch/filter/table.ts';
import { isFolder, realPathOf, statsOf } from '../../batch/find/inputs.ts';
import type { OutputFile } from '../../batch/publish/output-file.ts';
import { InputError, UsageError } from '../../errors.ts';
import { writeCsv } from '../../labels/csv.ts';
import { someNames } from '../../labels/names.ts';
import { withFile } from '../../system-errors.ts';
import { roundTime } from '../../timeline/spans.ts';
import { warn } from '../failure.ts';
import { checkOutputName, type OutputRequest, openOutput } from '../output.ts';
import { print } from '../progress.ts';

type Flags = OutputRequest['flags'] & { out?: string };

const EXTENSIONS = { json: /\.(jsonl?|ndjson)(\.gz)?$/i, csv: /\.[ct]sv(\.gz)?$/i };
/** Bytes that are gathered before they are written. */
const BLOCK_BYTES = 2 ** 16;

export interface Filtering {
  /** The file whose lines the rows are. */
  readonly name: string;
  readonly inputs: readonly string[];
  readonly rows: AsyncIterable<Row>;
  /** Absent where there is no place beside the output. */
  readonly journalPath?: string;
  keep(rows: readonly Row[]): Promise<void>;
  /** The files to commit. */
  finish(): Promise<OutputFile[]>;
}

const bytesOf = (rows: readonly Row[]): Buffer => Buffer.from(rows.map(({ bytes }) => bytes).join(''), 'latin1');

export async function startFiltering(manifest: string, flags: Flags): Promise<Filtering> {
  if (/^(wav\.scp|segments)$/.test(basename(manifest))) return filterKaldi(dirname(manifest), flags);
  if (!isFolder(manifest)) return filterTable(manifest, flags);
  const found = ['wav.scp', 'metadata.csv', 'metadata.jsonl']
    .map((name) => join(manifest, name))
    .find((path) => existsSync(path));
  if (found) return startFiltering(found, flags);
  throw new InputError(
    manifest,
    'this folder has no wav.scp, metadata.csv or metadata.jsonl; for recordings, use detect',
  );
}

async function filterTable(name: string, flags: Flags): Promise<Filtering> {
  const paths = new PathFinder(dirname(name));
  const { kind, rows } = await openTable(name, paths);
  const isInFolder = flags.out && (/[/\\]$/.test(flags.out) || isFolder(flags.out));
  const out = isInFolder ? join(flags.out as string, basename(name)) : flags.out;
  const isOtherKind = out && EXTENSIONS[kind === 'csv' ? 'json' : 'csv'].test(out);
  if (isOtherKind)
    throw new UsageError(`${out}: rows are written as they are, so --out must be ${kind.toUpperCase()} too`);
  const request = {
    command: 'filter',
    flags,
    inputs: [name],
    knowsFormat: EXTENSIONS[kind].test(out ?? ''),
    compresses: true,
  };
  const file = out ? openOutput(out, request) : undefined;
  return {
    name,
    inputs: [name],
    rows,
    journalPath: out && statsOf(out)?.isFile() !== false ? `${out}.journal` : undefined,
    async keep(kept) {
      // A gzip file may have any number of members.
      if (file) file.write(isGzipped(out as string) ? gzipSync(bytesOf(kept)) : bytesOf(kept));
      else await print(bytesOf(kept));
    },
    async finish() {
      if (out) warnOfPaths(paths, dirname(name), dirname(out));
      return file ? [file] : [];
    },
  };
}

function filterKaldi(folder: string, flags: Flags): Filtering {
  const { out } = flags;
  if (!out || statsOf(out)?.isDirectory() === false) throw new UsageError('a Kaldi folder needs a folder as --out');
  if (!isFolder(out)) checkOutputName(out, 'filter', false);
  const paths = new PathFinder(folder);
  const kaldi = withFile(folder, () => new KaldiFolder(folder, paths));
  const tables = [kaldi.rowTable, ...kaldi.otherTables];
  const inputs = tables.map((table) => join(folder, table));
  const request = { command: 'filter', flags, inputs, knowsFormat: true };
  const files = new Map(tables.map((table) => [table, openOutput(join(out, table), request)]));
  return {
    name: inputs[0],
    inputs,
    rows: kaldi.rows(),
    journalPath: join(out, '.overtalk.journal'),
    async keep(kept) {
      for (const row of kept) kaldi.keep(row);
      files.get(kaldi.rowTable)?.write(bytesOf(kept));
    },
    async finish() {
      let block = { table: '', bytes: '' };
      const flush = () => files.get(block.table)?.write(Buffer.from(block.bytes, 'latin1'));
      for await (const [table, bytes] of kaldi.remainder()) {
        if (table !== block.table || block.bytes.length > BLOCK_BYTES) {
          flush();
          block = { table, bytes: '' };
        }
        block.bytes += bytes;
      }
      flush();
      if (kaldi.strangers.length > 0)
        warn(`${folder}: left out what is not one of Kaldi's tables: ${someNames(kaldi.strangers)}`);
      warnOfPaths(paths, folder, out);
      return [...files.values()];
    },
  };
}

function warnOfPaths({ dependsOnFolder }: PathFinder, from: string, to: string): void {
  if (dependsOnFolder && realPathOf(from) !== realPathOf(to))
    warn(`the rows' paths are unchanged, and still lead from ${from}`);
}

const REJECTION_FIELDS = ['line', 'id', 'file', 'start', 'end', 'overlapShare', 'speakers', 'reason'] as const;

/** The list of the rows that did not pass. */
export function openRejected(path: string, flags: Flags, inputs: readonly string[]) {
  const isJson = EXTENSIONS.json.test(path);
  const knowsFormat = isJson || extname(path).toLowerCase() === '.csv';
  const file = openOutput(path, { command: 'filter', flags, inputs, knowsFormat });
  if (!isJson) file.write(writeCsv([REJECTION_FIELDS]));
  const lineOf = ({ row, excerpt, overlapShare, speakers, reason }: Verdict) => {
    const [start, end] =
      excerpt && excerpt.end < Infinity ? [excerpt.start, excerpt.end].map(roundTime) : [excerpt?.start];
    const fields = {
      line: row.number,
      id: row.id,
      file: excerpt?.source.path,
      start,
      end,
      overlapShare,
      speakers,
      reason,
    };
    return isJson ? `${JSON.stringify(fields)}\n` : writeCsv([REJECTION_FIELDS.map((name) => fields[name])]);
  };
  return { file, add: (verdicts: readonly Verdict[]) => file.write(verdicts.map(lineOf).join('')) };
}
